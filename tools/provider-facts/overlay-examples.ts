// For each rule of the overlay that needs no answer from AWS: one change that replaces, and one that does not.
import type { ProviderProgram } from '../lab/programs';
import type { Settings } from './configuration';
import { startRefusingEndpoint } from './isolation';
import { Planner } from './planner';
import { ProviderClient } from './provider-client';
import { Samples } from './samples';
import { differs } from './values';
import type { Fields, Value } from './values';

type Change = readonly [from: Value, to: Value, beside?: Fields];

interface Example {
  readonly replaces: Change;
  readonly updates: Change;
}

const NETWORK = { load_balancer_type: 'network' };
const REDIS = { engine: 'redis' };
const [ROLE, OTHER_ROLE] = ['arn:aws:iam::111122223333:role/a', 'arn:aws:iam::111122223333:role/b'];
const USER_DATA: Example = {
  replaces: ['YQ==', 'Yg==', { user_data_replace_on_change: true }],
  updates: ['YQ==', 'Yg=='],
};
const REDIS_VERSION: Example = { replaces: ['7.1', '7.0', REDIS], updates: ['7.0', '7.1', REDIS] };
const NO_ADDRESSES = { allocation_id: null, ipv6_address: null, outpost_id: null, private_ipv4_address: null };
const MAPPINGS = ['a', 'b'].map((subnet) => ({ ...NO_ADDRESSES, subnet_id: subnet }));
const ENCRYPTION = [{ provider: [{ key_arn: 'key' }], resources: ['secrets'] }];

function domainEncryption(version: Fields): Record<string, Example> {
  const example: Example = { replaces: [true, false, version], updates: [false, true, version] };
  return { 'encrypt_at_rest.enabled': example, 'node_to_node_encryption.enabled': example };
}

export const OVERLAY_EXAMPLES: Readonly<Record<string, Readonly<Record<string, Example>>>> = {
  aws_eks_cluster: {
    'compute_config.node_role_arn': { replaces: [ROLE, OTHER_ROLE], updates: [null, ROLE] },
    encryption_config: { replaces: [ENCRYPTION, []], updates: [[], ENCRYPTION] },
  },
  aws_elasticache_cluster: {
    engine_version: REDIS_VERSION,
    node_type: { replaces: ['a', 'b', { engine: 'memcached' }], updates: ['a', 'b', REDIS] },
  },
  aws_elasticache_replication_group: { engine_version: REDIS_VERSION },
  aws_elasticsearch_domain: domainEncryption({ elasticsearch_version: '7.10' }),
  aws_instance: { user_data: USER_DATA, user_data_base64: USER_DATA },
  aws_lb: {
    security_groups: { replaces: [[], ['a'], NETWORK], updates: [['a'], ['b'], NETWORK] },
    subnet_mapping: {
      replaces: [MAPPINGS, MAPPINGS.slice(1), NETWORK],
      updates: [MAPPINGS.slice(1), MAPPINGS, NETWORK],
    },
    subnets: { replaces: [['a', 'b'], ['a'], NETWORK], updates: [['a'], ['a', 'b'], NETWORK] },
  },
  aws_msk_cluster: { kafka_version: { replaces: ['3.6.0', '3.5.1'], updates: ['3.5.1', '3.6.0'] } },
  aws_mwaa_environment: { airflow_version: { replaces: ['1.10.12', '2.4.3'], updates: ['2.4.3', '2.5.1'] } },
  aws_opensearch_domain: domainEncryption({ engine_version: 'OpenSearch_2.11' }),
  aws_rds_cluster: {
    storage_type: {
      replaces: ['io1', 'gp3', { engine: 'mysql' }],
      updates: ['aurora', 'aurora-iopt1', { engine: 'aurora-mysql' }],
    },
  },
  aws_ssm_parameter: { tier: { replaces: ['Advanced', 'Standard'], updates: ['Standard', 'Advanced'] } },
  aws_subnet: {
    ipv6_cidr_block: {
      replaces: ['2001:db8:1::/64', '2001:db8:2::/64', { assign_ipv6_address_on_creation: true }],
      updates: ['2001:db8:1::/64', '2001:db8:2::/64'],
    },
  },
  aws_vpc: { instance_tenancy: { replaces: ['default', 'dedicated'], updates: ['dedicated', 'default'] } },
};

/** One line for each example that the provider does not bear out. */
export async function failedExamples(program: ProviderProgram): Promise<string[]> {
  const client = new ProviderClient(program, await startRefusingEndpoint());
  const failures: string[] = [];
  try {
    for (const [type, examples] of Object.entries(OVERLAY_EXAMPLES)) {
      const planner = new Planner(await client.resourceType(type), new Samples());
      for (const [path, example] of Object.entries(examples)) {
        for (const expected of ['replaces', 'updates'] as const) {
          const answer = await answerTo(planner, path, example[expected]);
          if (answer !== expected)
            failures.push(`${type}.${path}: the overlay says it ${expected}, the provider: ${answer}`);
        }
      }
    }
  } finally {
    await client.stop();
  }
  return failures;
}

async function answerTo(planner: Planner, path: string, [from, to, beside]: Change): Promise<string> {
  const settings = (value: Value): Settings => new Map(Object.entries({ ...beside, [path]: value }));
  const outcome = await planner.change(settings(from), settings(to));
  if ('text' in outcome) return outcome.text;
  if (outcome.forcing.length > 0) return 'replaces';
  return differs(outcome.prior, outcome.planned) ? 'updates' : 'plans nothing';
}
