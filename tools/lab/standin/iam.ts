// Roles, managed policies and the attachments between them.
import { ACCOUNT, ApiError, newId, type Tags } from './api';
import { elements, tagsFrom, text, type Actions, type Query, type Xml } from './query-protocol';

interface Entity {
  readonly fields: Record<string, Xml>;
  readonly tags: Tags;
}

interface Role extends Entity {
  readonly attached: Set<string>;
}

interface Policy extends Entity {
  document: string;
}

const CREATED = '2026-01-01T00:00:00Z';

export class Iam {
  private readonly roles = new Map<string, Role>();
  private readonly policies = new Map<string, Policy>();

  readonly actions: Actions = {
    CreateRole: (query) => ({ Role: describe(this.createRole(query)) }),
    GetRole: (query) => ({ Role: describe(this.role(query)) }),
    UpdateRoleDescription: (query) => void (this.role(query).fields.Description = text(query.Description)),
    UpdateAssumeRolePolicy: (query) => void (this.role(query).fields.AssumeRolePolicyDocument = documentFrom(query)),
    TagRole: (query) => void Object.assign(this.role(query).tags, tagsFrom(query.Tags)),
    UntagRole: (query) => {
      for (const key of elements(query.TagKeys)) Reflect.deleteProperty(this.role(query).tags, text(key) ?? '');
      return {};
    },
    DeleteRole: (query) => void this.roles.delete(text(query.RoleName) ?? ''),
    ListRolePolicies: () => ({ PolicyNames: [] }),
    ListInstanceProfilesForRole: () => ({ InstanceProfiles: [] }),

    AttachRolePolicy: (query) => void this.role(query).attached.add(text(query.PolicyArn) ?? ''),
    DetachRolePolicy: (query) => void this.role(query).attached.delete(text(query.PolicyArn) ?? ''),
    ListAttachedRolePolicies: (query) => ({
      AttachedPolicies: [...this.role(query).attached].map((arn) => ({ PolicyArn: arn })),
    }),

    CreatePolicy: (query) => ({ Policy: describe(this.createPolicy(query)) }),
    GetPolicy: (query) => ({ Policy: describe(this.policy(query)) }),
    GetPolicyVersion: (query) => ({ PolicyVersion: { VersionId: 'v1', Document: this.policy(query).document } }),
    ListPolicyVersions: () => ({ Versions: [{ VersionId: 'v1', IsDefaultVersion: true }] }),
    CreatePolicyVersion: (query) => void (this.policy(query).document = documentFrom(query)),
    DeletePolicy: (query) => void this.policies.delete(text(query.PolicyArn) ?? ''),
  };

  private createRole(query: Query): Role {
    const name = text(query.RoleName) ?? '';
    // MODEL: a role's name is unique in the account. Source: the IAM API reference, CreateRole.
    if (this.roles.has(name)) throw new ApiError(409, 'EntityAlreadyExists', `Role with name ${name} already exists.`);
    const fields = {
      ...commonFields('role', name, query),
      RoleName: name,
      RoleId: newId('AROA'),
      MaxSessionDuration: text(query.MaxSessionDuration),
      AssumeRolePolicyDocument: encodeURIComponent(text(query.AssumeRolePolicyDocument) ?? ''),
    };
    const role = { fields, tags: tagsFrom(query.Tags), attached: new Set<string>() };
    this.roles.set(name, role);
    return role;
  }

  private createPolicy(query: Query): Policy {
    const name = text(query.PolicyName) ?? '';
    const fields = { ...commonFields('policy', name, query), PolicyName: name, DefaultVersionId: 'v1' };
    const policy = { fields, tags: tagsFrom(query.Tags), document: documentFrom(query) };
    this.policies.set(fields.Arn, policy);
    return policy;
  }

  private role(query: Query): Role {
    return lookUp(this.roles, text(query.RoleName));
  }

  private policy(query: Query): Policy {
    return lookUp(this.policies, text(query.PolicyArn));
  }
}

function commonFields(kind: string, name: string, query: Query): { Arn: string } & Record<string, Xml> {
  const path = text(query.Path) ?? '/';
  const Arn = `arn:aws:iam::${ACCOUNT}:${kind}${path}${name}`;
  return { Arn, Path: path, Description: text(query.Description), CreateDate: CREATED };
}

function documentFrom(query: Query): string {
  return encodeURIComponent(text(query.PolicyDocument) ?? '');
}

function lookUp<T>(entities: ReadonlyMap<string, T>, key = ''): T {
  const entity = entities.get(key);
  if (!entity) throw new ApiError(404, 'NoSuchEntity', `${key} cannot be found.`);
  return entity;
}

function describe({ fields, tags }: Entity): Xml {
  return { ...fields, Tags: Object.entries(tags).map(([Key, Value]) => ({ Key, Value })) };
}
