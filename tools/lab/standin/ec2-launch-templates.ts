import { ApiError, newId } from './api';
import type { Ec2Tags } from './ec2-tags';
import { structure, text, type Actions, type Query, type Xml } from './query-protocol';

export interface LaunchTemplate {
  readonly id: string;
  readonly name: string;
  /** Version 1 comes first. */
  readonly versions: { readonly description?: string; readonly data: Query }[];
  defaultVersion: number;
}

/** Where a reply's element is not simply the request's name with a small first letter. */
const REPLY_NAMES: Readonly<Record<string, string>> = {
  BlockDeviceMapping: 'blockDeviceMappingSet',
  NetworkInterface: 'networkInterfaceSet',
  SecurityGroupId: 'securityGroupIdSet',
  Tag: 'tagSet',
  TagSpecification: 'tagSpecificationSet',
};

export class LaunchTemplates {
  private readonly templates = new Map<string, LaunchTemplate>();

  constructor(private readonly tags: Ec2Tags) {}

  readonly actions: Actions = {
    CreateLaunchTemplate: (query) => {
      const template = this.create(text(query.LaunchTemplateName) ?? '', versionFrom(query));
      this.tags.setAtCreation(template.id, query);
      return { launchTemplate: this.describe(template) };
    },
    CreateLaunchTemplateVersion: (query) => {
      const template = this.requested(query);
      return { launchTemplateVersion: describeVersion(template, template.versions.push(versionFrom(query))) };
    },
    DescribeLaunchTemplates: (query) => ({ launchTemplates: [this.describe(this.requested(query))] }),
    DescribeLaunchTemplateVersions: (query) => {
      const template = this.requested(query);
      const number = versionNumber(template, text(query.LaunchTemplateVersion));
      return { launchTemplateVersionSet: [describeVersion(template, number)] };
    },
    ModifyLaunchTemplate: (query) => {
      const template = this.requested(query);
      template.defaultVersion = versionNumber(template, text(query.SetDefaultVersion));
      return { launchTemplate: this.describe(template) };
    },
    DeleteLaunchTemplate: (query) => {
      const template = this.requested(query);
      this.templates.delete(template.id);
      return { launchTemplate: this.describe(template) };
    },
  };

  /** Proofs also call this, for a template that is managed outside their configuration. */
  create(
    name: string,
    firstVersion: LaunchTemplate['versions'][number] = { data: {} },
    id = newId('lt'),
  ): LaunchTemplate {
    // MODEL: a name is unique in its region. Source: the EC2 API's error InvalidLaunchTemplateName.AlreadyExistsException.
    if (this.find({ name })) {
      throw new ApiError(400, 'InvalidLaunchTemplateName.AlreadyExistsException', `${name} is already in use.`);
    }
    const template = { id, name, versions: [firstVersion], defaultVersion: 1 };
    this.templates.set(id, template);
    return template;
  }

  find({ id, name }: { id?: string; name?: string }): LaunchTemplate | undefined {
    return id ? this.templates.get(id) : [...this.templates.values()].find((template) => template.name === name);
  }

  private requested(query: Query): LaunchTemplate {
    const template = this.find({ id: text(query.LaunchTemplateId), name: text(query.LaunchTemplateName) });
    if (!template) throw new ApiError(400, 'InvalidLaunchTemplateId.NotFound', 'There is no such launch template.');
    return template;
  }

  private describe(template: LaunchTemplate): Xml {
    return {
      launchTemplateId: template.id,
      launchTemplateName: template.name,
      defaultVersionNumber: template.defaultVersion,
      latestVersionNumber: template.versions.length,
      tagSet: this.tags.describe(template.id),
    };
  }
}

export function versionNumber(template: LaunchTemplate, version = '$Default'): number {
  if (version === '$Default') return template.defaultVersion;
  return version === '$Latest' ? template.versions.length : Number(version);
}

function versionFrom(query: Query): LaunchTemplate['versions'][number] {
  return { description: text(query.VersionDescription), data: structure(query.LaunchTemplateData) };
}

function describeVersion(template: LaunchTemplate, number: number): Xml {
  const version = template.versions[number - 1];
  if (!version) throw new ApiError(400, 'InvalidLaunchTemplateId.VersionNotFound', `There is no version ${number}.`);
  return {
    launchTemplateId: template.id,
    launchTemplateName: template.name,
    versionNumber: number,
    defaultVersion: number === template.defaultVersion,
    versionDescription: version.description,
    launchTemplateData: echo(version.data),
  };
}

function echo(parameter: Query[string], names = REPLY_NAMES): Xml {
  if (typeof parameter !== 'object') return parameter;
  if (1 in parameter) return Object.values(parameter).map((element) => echo(element, names));
  return Object.fromEntries(
    Object.entries(parameter).map(([name, value]) => [
      names[name] ?? name.replace(/^./, (first) => first.toLowerCase()),
      echo(value, name === 'NetworkInterface' ? { SecurityGroupId: 'groupSet' } : names),
    ]),
  );
}
