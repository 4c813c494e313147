// Subnets, security groups and key pairs. They only echo what they were given.
import { ACCOUNT, ApiError, newId } from './api';
import type { Ec2Tags } from './ec2-tags';
import { text, type Actions, type Query, type Xml } from './query-protocol';

type Fields = Readonly<Record<string, Xml>>;

/** What a search by filter finds, whatever the filter. */
const EXISTING_SUBNETS = [{ subnetId: 'subnet-found-a' }, { subnetId: 'subnet-found-b' }];

export function networkActions(tags: Ec2Tags): Actions {
  const resources = new Map<string, { readonly id: string; readonly fields: Fields }>();

  function create(kind: string, query: Query, fieldsOf: (id: string) => Fields, key?: string): Xml {
    const id = newId(kind);
    tags.setAtCreation(id, query);
    resources.set(key ?? id, { id, fields: fieldsOf(id) });
    return describe(key ?? id, kind);
  }

  function describe(key: string | undefined, kind: string): Xml {
    const resource = resources.get(key ?? '');
    if (!resource) throw new ApiError(400, `Invalid${kind}.NotFound`, `${key} does not exist.`);
    return { ...resource.fields, tagSet: tags.describe(resource.id) };
  }

  const remove = (key = ''): Xml => ({ return: resources.delete(key) });

  return {
    CreateSubnet: (query) => ({
      subnet: create('subnet', query, (subnetId) => ({
        subnetId,
        state: 'available',
        ownerId: ACCOUNT,
        vpcId: text(query.VpcId),
        cidrBlock: text(query.CidrBlock),
        availabilityZone: text(query.AvailabilityZone) ?? 'us-east-1a',
      })),
    }),
    DescribeSubnets: (query) => ({
      subnetSet: query.SubnetId ? [describe(text(query.SubnetId), 'SubnetID')] : EXISTING_SUBNETS,
    }),
    DeleteSubnet: (query) => remove(text(query.SubnetId)),

    CreateSecurityGroup: (query) =>
      create('sg', query, (groupId) => ({
        groupId,
        ownerId: ACCOUNT,
        vpcId: text(query.VpcId),
        groupName: text(query.GroupName),
        groupDescription: text(query.GroupDescription),
      })),
    DescribeSecurityGroups: (query) => ({
      securityGroupInfo: query.GroupId ? [describe(text(query.GroupId), 'Group')] : [],
    }),
    RevokeSecurityGroupEgress: () => ({ return: true }),
    DeleteSecurityGroup: (query) => remove(text(query.GroupId)),
    // The provider looks for leftover interfaces before it deletes a subnet or a security group.
    DescribeNetworkInterfaces: () => ({ networkInterfaceSet: [] }),

    ImportKeyPair: (query) => {
      const keyName = text(query.KeyName);
      return create('key', query, (keyPairId) => ({ keyPairId, keyName, keyFingerprint: '00' }), keyName);
    },
    DescribeKeyPairs: (query) => ({ keySet: [describe(text(query.KeyName), 'KeyPair')] }),
    DeleteKeyPair: (query) => remove(text(query.KeyName)),

    // Provider 3 asks this as it starts.
    DescribeAccountAttributes: () => ({
      accountAttributeSet: [{ attributeName: 'supported-platforms', attributeValueSet: [{ attributeValue: 'VPC' }] }],
    }),
  };
}
