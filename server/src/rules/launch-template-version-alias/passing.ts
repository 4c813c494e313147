// Hands the version to a module whose caller has the template.
import { argumentOrNull } from '../../instances/body-instance';
import type { CallInstance } from '../../instances/call-instance';
import { variablesBehind } from '../../instances/places';
import { attachmentsOf, type Attachment } from '../../pools/templates/attachment';
import { aliasOf } from '../../pools/templates/template-version';
import { isLiteral, quote } from '../../rewrite/hcl-text';
import type { Rewrite } from '../../rewrite/rewrite';
import { isUnitCall } from '../../terraform/address';
import { deepTrace } from '../../values/provenance';
import { termOf } from '../../values/term';
import { string, type Value } from '../../values/value';
import { inputsHolderOf } from '../common/known-modules/group-text';
import { declareVariable } from '../common/new-variable';
import { groupFinder, isEditable, onlyGroupsRead } from '../common/sharing';
import {
  givesNumber,
  isSameBlock,
  isUnchanged,
  versionArgumentOf,
  versionCases,
  type AliasUse,
} from '../common/templates/attachments';
import { wouldBe } from '../common/would-be';
import type { FixContext } from '../rule';
import { eachKeyIn, type EditSite } from './edit-sites';
import { freeVariableName, versionVariable } from './version-variable';

/** Stands for the caller's version, to see where it would go. */
const PROBE = string('987654321');

const groupsMadeBy = groupFinder(({ module }) => (module.call ? [module.call.declaration] : []));

/** The call's own arguments, where the module has or can be given a variable for the version. */
export function callSite(use: AliasUse, context: FixContext): EditSite | undefined {
  const { call } = use.group.module;
  if (!call || use.group.description) return undefined;
  const { declaration } = call;
  const { contents } = declaration;
  const isUnit = isUnitCall(declaration);
  const holder = inputsHolderOf(call);
  if (!holder) return undefined;
  const below = groupsMadeBy(declaration, context).flatMap(attachmentsOf);
  const carrier = existingVariable(use, call, below) ?? newVariable(use, below);
  if (!carrier || contents.attributes.has(carrier.variable)) return undefined;

  const neighbours = [...contents.attributes.keys()].filter((name) =>
    /launch_template|^lt_|template_(?:id|name)/.test(name),
  );
  return {
    module: isUnit ? undefined : call.parent,
    reached: carrier.reached,
    eachKeyOf: ({ group }) => eachKeyIn(group.module.call?.key),
    accepts: (reference) =>
      carrier.reached.every((each) => {
        const tried = wouldBe(reference, each.group.module.call?.context ?? call.context);
        return givesNumber(each, tried, use.alias);
      }),
    write(rewrite, text) {
      carrier.prepare?.(rewrite);
      return rewrite.add(holder.file, holder.node, carrier.variable, text, neighbours.toReversed());
    },
  };
}

/** A variable that can carry the version into the module. */
interface Carrier {
  readonly variable: string;
  readonly reached: readonly Attachment[];
  readonly prepare?: (rewrite: Rewrite) => void;
}

/** A variable that the call leaves out, and whose value would take the alias's place and no other. */
function existingVariable(
  { group, value, alias }: AliasUse,
  call: CallInstance,
  below: readonly Attachment[],
): Carrier | undefined {
  const behind = variablesBehind({ trace: deepTrace(value) }, group.module);
  // A fallback by `coalesce` or `try` need not record the variable that it passed over.
  const likely = [...group.module.definition.variables.keys()].filter((name) => name.includes('version'));
  for (const variable of new Set([...behind, ...likely])) {
    if (call.declaration.contents.attributes.has(variable) || !onlyGroupsRead(group.module.node, `var.${variable}`))
      continue;
    const tried = below.map((each) => {
      const written = versionArgumentOf(each)?.node.value;
      const version = written
        ? wouldBe(written, each.block.body.context, [variable, PROBE])
        : argumentOrNull(each.block.body, 'version');
      return { each, cases: versionCases(each, version) };
    });
    const isProbe = (version: Value): boolean => termOf(version) === termOf(PROBE);
    const isRight = tried.every(({ cases }) =>
      cases.every((one) => (isProbe(one.tried) ? aliasOf(one.version) === alias : isUnchanged(one))),
    );
    const reached = tried.filter(({ cases }) => cases.some((one) => isProbe(one.tried))).map(({ each }) => each);
    if (isRight && reached.some((each) => each.group === group)) return { variable, reached };
  }
  return undefined;
}

/** For an alias that a local module spells out. It becomes the default, so other callers keep what they have. */
function newVariable(use: AliasUse, below: readonly Attachment[]): Carrier | undefined {
  const { group, alias } = use;
  const version = versionArgumentOf(use);
  const { declaration } = group.resource;
  const { definition } = group.module;
  if (!version || !isLiteral(version.node.value) || !isEditable(declaration)) return undefined;
  const variable = freeVariableName(definition, declaration.name);
  if (!variable) return undefined;
  return {
    variable,
    reached: below.filter((each) => isSameBlock(each, use)),
    prepare(rewrite) {
      rewrite.replaceExpression(version.file, version.node.value, `var.${variable}`);
      declareVariable(rewrite, definition, versionVariable(variable, 'string', quote(alias)));
    },
  };
}
