import { siteOf, type Context } from '../expressions/context';
import { evaluate } from '../expressions/evaluate';
import type { Expression } from '../syntax/tree';
import { ANY_KEY } from '../terraform/address';
import { stepsOf } from '../terraform/attribute-path';
import type { Value } from '../values/value';
import type { BodyInstance } from './body-instance';
import type { CallInstance } from './call-instance';
import type { ModuleInstance } from './module-instance';
import type { ResourceInstance } from './resource-instance';

/** A provider configuration as some text names it: `aws`, `aws.west` or `aws.region["a"]`. */
interface Selection {
  readonly key: string;
  readonly instanceKey: Value | undefined;
}

/** Follows `provider`, and the `providers` maps of the calls above a resource, to the block that configures it. */
export function selectedProvider({ declaration, module, body }: ResourceInstance): BodyInstance | undefined {
  const chosen = declaration.contents.attributes.get('provider');
  let selection = chosen
    ? selectionIn(chosen.node.value, { ...body.context, file: chosen.file }, module)
    : { key: declaration.type.split('_')[0] ?? '', instanceKey: undefined };
  for (let holder: ModuleInstance | undefined = module; holder; holder = holder.call?.parent) {
    const configured = holder.providersOf(selection.key)?.instances;
    const passed = holder.call && passedAs(selection.key, holder.call);
    if (configured && !passed) {
      const wanted = selection.instanceKey?.kind === 'string' ? selection.instanceKey.value : undefined;
      return (configured.find(({ key }) => key === wanted) ?? configured.find(({ key }) => key === ANY_KEY))?.body;
    }
    selection = passed ?? selection;
  }
  return undefined;
}

function passedAs(key: string, { declaration, context, parent }: CallInstance): Selection | undefined {
  const passed = declaration.contents.attributes.get('providers');
  if (passed?.node.value.kind !== 'object') return undefined;
  const inFile = { ...context, file: passed.file };
  const item = passed.node.value.items.find((each) => selectionIn(each.key, inFile, parent).key === key);
  return item && selectionIn(item.value, inFile, parent);
}

function selectionIn(written: Expression, context: Context, { evaluation }: ModuleInstance): Selection {
  if (written.kind === 'literal') return { key: String(written.value), instanceKey: undefined };
  const steps = stepsOf(written) ?? [];
  const index = steps.at(-1)?.index;
  return {
    key: steps.flatMap(({ name }) => name ?? []).join('.'),
    instanceKey: index && evaluation.named('provider', siteOf(context, index), () => evaluate(index, context)),
  };
}
