// What keeps groups, or what they run, out of sight.
import { headerOf } from '../../instances/places';
import type { Configuration } from '../../pools/configuration';
import { wayToFollow } from '../../pools/coverage';
import { groupHoldersIn } from '../../pools/group-inputs';
import type { NodeGroup } from '../../pools/node-group';
import type { Profile } from '../../pools/profile';
import { rootModuleOf, unitCallOf, usersCallAbove, type ModuleNode, type ModuleTree } from '../../project/module-tree';
import { ANY_KEY, isUnitCall } from '../../terraform/address';
import type { CallDeclaration } from '../../terraform/declarations';
import { SETTINGS_FILE } from '../../terraform/file-kinds';
import { isUsersFile } from '../../terraform/problem';
import { groupBy } from '../../text/grouping';
import { listed } from '../../text/words';
import { isAlwaysBlank } from '../../values/blanks';
import { sourcesOf, variableInPath } from '../../values/unknown';
import type { Value } from '../../values/value';
import { locate } from '../locations';
import type { Gap } from './types';

export interface Profiled {
  readonly group: NodeGroup;
  readonly profile: Profile;
}

/** The calls that sound as if they make groups, and cannot be followed. */
export function hiddenCalls({ nodes }: ModuleTree): Gap[] {
  return nodes.flatMap((node) =>
    groupHoldersIn(node).flatMap((call) => (call.mode === 'module' ? hiddenCall(node, call) : [])),
  );
}

function hiddenCall(from: ModuleNode, call: CallDeclaration): Gap {
  const [reason, way] = [from.unfollowed.get(call.name)?.reason, wayToFollow(from, call)];
  const own = usersCallAbove(from, call);
  const name = isUnitCall(call) ? "The unit's source" : from.address.child(call).text;
  const why = reason === 'not-a-constant' ? ' Which module it is depends on a value that is not known here.' : '';
  return {
    ...locate(headerOf(own ?? call)),
    reason: reason === 'unknown-release' ? 'release-not-known' : 'module-not-followed',
    message: `${name} may hold node groups, and is not followed.${way ? ` ${way.advice}.` : why}`,
    mend: way?.mend,
  };
}

/** The inputs of known modules that make groups which their descriptions leave out. */
export function undescribedGroups({ evaluation }: Configuration): Gap[] {
  return evaluation.project.tree.nodes.flatMap(({ address, description }) => {
    const madeBy = description?.traits.undescribedGroups?.madeBy ?? [];
    return (madeBy.length > 0 ? evaluation.instancesOfCall(address) : []).flatMap((call): Gap | [] => {
      const given = madeBy.filter((input) => !isAlwaysBlank(call.input(input)));
      if (given.length === 0) return [];
      const message = `The groups of ${listed(given)} are not listed: Steadyplan does not describe those of this release.`;
      const at = locate(headerOf(call.parent.usersBlock(call.declaration)));
      return { ...at, reason: 'groups-not-described', message, mend: undefined };
    });
  });
}

/** The root variables with no value in sight that decide which groups there are, or what they run. */
export function openVariables(tree: ModuleTree, groups: readonly Profiled[]): Gap[] {
  const uses = groups.flatMap((found) => {
    const names = unknownPaths(found, 'input').flatMap((path) => variableInPath(path) ?? []);
    return [...new Set(names)].map((name) => ({ name, group: found.group }));
  });
  return groupBy(uses, ({ name }) => name).map((alike) => {
    const [{ name, group }] = alike;
    const declared = rootModuleOf(tree).definition.variables.get(name);
    const environments = [...new Set(alike.flatMap((use) => use.group.configuration.environment ?? []))];
    const where = environments.length > 0 ? ` in ${listed(environments)}` : '';
    return {
      ...locate(declared && isUsersFile(declared.file) ? headerOf(declared) : group.declaredAt),
      reason: 'value-not-known',
      message: `var.${name} has no value${where}. Name its var file or its value in ${SETTINGS_FILE}, which "steadyplan init" writes.`,
      mend: 'configure',
    };
  });
}

/** The same for what a Terragrunt unit gets only when it is run, which no setting of ours can supply. */
export function valuesOfTheRun(tree: ModuleTree, groups: readonly Profiled[]): Gap[] {
  const unit = unitCallOf(tree);
  const paths = groups.flatMap((found) => unknownPaths(found, 'out-of-sight')).filter(isNamedByUser);
  if (!unit || paths.length === 0) return [];
  const message = `Only a run of this unit knows ${listed([...new Set(paths)])}, so the groups are listed in part.`;
  return [{ ...locate(headerOf(unit)), reason: 'value-not-known', message, mend: undefined }];
}

/** Some of what is out of sight is a part of AWS, such as a template that is managed elsewhere. */
export function isNamedByUser(path: string): boolean {
  return /^(?:var\.|dependency\.|feature\.|get_env\(|values$)/.test(path);
}

function unknownPaths({ group, profile }: Profiled, kind: 'input' | 'out-of-sight'): string[] {
  const { instanceTypes, image, version, sizes } = profile;
  const values = [...existenceOf(group), instanceTypes, image, version ?? [], Object.values(sizes)].flat();
  return values.flatMap(sourcesOf).flatMap(({ cause }) => (cause.kind === kind ? cause.path : []));
}

/** Whether it exists, and the counts and for_eachs whose keys are not known. */
function existenceOf({ resource, address, evaluation }: NodeGroup): Value[] {
  const values = [resource.presence];
  for (let block = address; block.isOpen; block = block.parent) {
    const source = evaluation.expansionAt(block)?.source;
    if (source && block.last?.key === ANY_KEY) values.push(source);
  }
  return values;
}
