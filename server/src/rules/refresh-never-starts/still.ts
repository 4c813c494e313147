import type { NodeGroup } from '../../pools/node-group';
import { templateNamedBy } from '../../pools/templates/launch-template';
import {
  aliasIn,
  aliasOf,
  defaultIsLatest,
  resolvesAlias,
  writesDefault,
  type VersionUse,
} from '../../pools/templates/template-version';
import { isSensitive } from '../../values/provenance';

/** Why the version that a group asks for never changes, as a clause. A number is raised by hand, which does start one. */
export function whyStill({ resource }: NodeGroup, use: VersionUse): string | undefined {
  const alias = aliasIn(use.tried);
  if (alias && !aliasOf(use.tried)) return `with no version given it asks for "${alias}"`;
  if (alias) return `its version is ${isSensitive(use.tried) ? 'an alias' : `"${alias}"`}`;
  const template = templateNamedBy(resource, use.id, use.name)?.instance;
  if (template?.declaration.mode !== 'managed' || !resolvesAlias(resource, use, '$Default')) return undefined;
  return defaultIsLatest(template) === false && !writesDefault(template)
    ? "it follows the template's default version, which does not move without update_default_version"
    : undefined;
}
