// Every kind of fix, by an id that does not change once released.

/** The Terraform suite must hold a proof of each of these. */
export const PLANNED_FIXES = [
  'guard-remote-access', // rewrite a static remote_access block as a guarded dynamic one
  'tighten-remote-access-guard', // make a dynamic remote_access block test for both null and ""
  'delete-remote-access', // delete a remote_access block that is empty or that EKS refuses
  'use-template-version', // replace $Latest or $Default with the template's own attribute
  'pass-template-version', // pass a template's version into a local module
  'read-template-version', // read an outside template's version with a data source
  'pin-template-version', // replace $Latest or $Default with a number
  'follow-latest-version', // give a self-managed group its template's latest version, so that edits refresh it
  'use-name-prefix', // move from a fixed, random or unstable name to an ignored prefix
  'ignore-unstable-value', // ignore changes to an argument that differs on each plan
  'delete-empty-instance-types', // delete an empty instance_types, or make it null
  'delete-empty-placement', // delete a launch template's empty placement
  'delete-conflicting-argument', // delete an argument of a group that EKS refuses beside its template
  'delete-template-setting', // delete a setting that EKS refuses in a launch template
  'set-ami-type', // give a group the AMI type that fits its instance types or its Kubernetes version
  'set-desired-size', // bring the desired size within the minimum and the maximum
  'move-to-template', // move a key from the group to its launch template
  'ignore-desired-size', // leave desired_size to the autoscaler
  'add-module-template-version', // give a known module the template's own version attribute
  'pin-module-template-version', // give a known module a template version number
  'delete-module-template-version', // delete an alias where a known module passes the number itself
  'delete-module-remote-access', // delete a known module's remote_access input
  'guard-module-remote-access', // pass remote_access to a known module only when there is a key
  'blank-module-key', // pass "" instead of null as key_name to the EKS module up to v17
  'move-module-key', // move a key from a known module's remote_access to its key_name
  'use-module-name-prefix', // move a known module from a fixed name to a prefix
  'delete-module-depends-on', // delete depends_on from a module call
  'delete-ignored-input', // delete a module input that has no effect
  'honour-ignored-input', // rename, move or switch on a module input that has no effect
  'read-resource-directly', // refer to a resource itself instead of a data source that waits for it
  'add-moved-block', // keep a renamed group or cluster with a moved block, pinning what its old key gave
  'restore-baseline-value', // undo the edit that replaces a resource or rolls nodes
  'create-first', // make a replacement create the new group first
  'add-group-beside', // keep a group as the baseline has it, and give the edit to a copy
  'move-type-to-template', // move a replaced group's one instance type to its launch template
  'keep-cluster', // ignore or pin an argument that EKS reads only when it creates a cluster
] as const;

/** The other two only write or remove a comment. */
export type FixId = (typeof PLANNED_FIXES)[number] | 'suppress' | 'remove-suppression';

export function affectsPlan(id: FixId): boolean {
  return PLANNED_FIXES.some((planned) => planned === id);
}
