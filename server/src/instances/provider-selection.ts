import { siteOf, type Context } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import { unquoted } from '../syntax/fragments';
import type { Expression } from '../syntax/tree';
import { keyed } from '../terraform/address';
import { stepsOf } from '../terraform/attribute-path';
import { termOf } from '../values/term';
import { knownText, type Value } from '../values/value';
import type { BodyInstance } from './body-instance';
import type { CallInstance } from './call-instance';
import type { ModuleInstance } from './module-instance';
import type { ResourceInstance } from './resource-instance';

/** A provider configuration as some text names it: `aws`, `aws.west` or `aws.region["a"]`. */
interface Selection {
  readonly key: string;
  readonly instanceKey: Value | undefined;
}

/** The configuration that something uses. Without a block it comes from outside the text. */
export interface SelectedProvider<Body = BodyInstance> {
  /** As the outermost module names it. */
  readonly key: string;
  /** With OpenTofu's `for_each`, the term of its key. */
  readonly instance?: string | undefined;
  readonly body: Body | undefined;
}

export function providerOfResource({ declaration, module, body }: ResourceInstance): SelectedProvider {
  const chosen = declaration.contents.attributes.get('provider');
  const usual = { key: declaration.type.split('_')[0] ?? '', instanceKey: undefined };
  return follow(
    chosen ? selectionIn(chosen.node.value, { ...body.context, file: chosen.file }, module) : usual,
    module,
  );
}

/** The default AWS provider of the module that a call leads to. */
export function providerOfCall(call: CallInstance): SelectedProvider {
  return follow(passedAs('aws', call) ?? { key: 'aws', instanceKey: undefined }, call.parent);
}

/** Up through the `providers` maps of the calls above a module, to the block that configures it. */
function follow(selection: Selection, module: ModuleInstance): SelectedProvider {
  const { key, instanceKey } = selection;
  const [configured, passed] = [module.providersOf(key)?.instances, module.call && passedAs(key, module.call)];
  if (module.call && (passed || !configured)) return follow(passed ?? selection, module.call.parent);
  const wanted = knownText(instanceKey);
  const instance = keyed(configured, wanted);
  return { key, instance: instanceKey && termOf(instanceKey), body: instance?.body };
}

function passedAs(key: string, { declaration, context, parent }: CallInstance): Selection | undefined {
  const passed = declaration.contents.attributes.get('providers');
  if (passed?.node.value.kind !== 'object') return undefined;
  const inFile = { ...context, file: passed.file };
  const item = passed.node.value.items.find((each) => selectionIn(each.key, inFile, parent).key === key);
  return item && selectionIn(item.value, inFile, parent);
}

function selectionIn(written: Expression, context: Context, { evaluation }: ModuleInstance): Selection {
  const steps = stepsOf(unquoted(written)) ?? [];
  const index = steps.at(-1)?.index;
  return {
    key: steps.flatMap(({ name }) => name ?? []).join('.'),
    instanceKey: index && evaluation.named('provider', siteOf(context, index), () => evaluate(index, context)),
  };
}
