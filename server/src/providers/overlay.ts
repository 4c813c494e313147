// What planning against a made-up state cannot show, reviewed against the source that each entry names.
import type { ArgumentFact, ArgumentRow } from './argument';
import * as when from './conditions';
import type { AwsMajor } from './data-files';
import { ALIASES, OF_THE_DEFAULT, UNPLANNED_CONTENT, UPDATES_DEFAULT } from './launch-template';
import { isRandom } from './type-names';

/** Computed attributes that the plan of an update in place shows as "known after apply". */
export interface Recomputation {
  readonly attribute: string;
  /** A change of any other top-level argument does it. */
  readonly except: readonly string[];
  /** It happens only while this bool argument is true. */
  readonly onlyWhenTrue?: string;
}

/** By dotted path. Each holds whatever the generator found. */
export interface Corrections {
  readonly mayReplace: Readonly<Record<string, when.Condition>>;
  readonly corrected: Readonly<Record<string, Partial<ArgumentFact>>>;
}

export interface Overlay extends Partial<Corrections> {
  /** A file of the provider's repository, unless it names another. */
  readonly source: string;
  /** For a type that no provider binary serves. */
  readonly rows?: Readonly<Record<string, ArgumentRow>>;
  /** What holds in one major of the AWS provider alone. */
  readonly only?: Readonly<Partial<Record<AwsMajor, Partial<Corrections>>>>;
  readonly recomputed?: readonly Recomputation[];
  /** Computed attributes that repeat an argument, of the resource or the data source of this type. */
  readonly echoes?: Readonly<Record<string, string>>;
  /** What it repeats is a map, whose members it turns into strings. */
  readonly echoesAsText?: boolean;
  /** What it repeats stays null, and known, while the argument is null. */
  readonly echoesNull?: boolean;
  /** Arguments that are older names for others. */
  readonly aliases?: Readonly<Record<string, string>>;
}

/**
 * Maps whose null entries the state keeps. Gaining one is an update and losing one a replacement, by
 * `RequiresReplaceIfValuesNotNull` in the random and null providers.
 */
export function keepsNullEntries(type: string, dottedPath: string): boolean {
  return type === 'null_resource' ? dottedPath === 'triggers' : isRandom(type) && dottedPath === 'keepers';
}

export function correctionsOf(type: string, awsMajor: AwsMajor): Corrections {
  const overlay = OVERLAYS.get(type);
  const own = overlay?.only?.[awsMajor];
  return {
    mayReplace: { ...overlay?.mayReplace, ...own?.mayReplace },
    corrected: { ...overlay?.corrected, ...own?.corrected },
  };
}

const TEMPLATE_IDENTITY = ['name', 'name_prefix', UNPLANNED_CONTENT];
const REPLACES = { effect: 'replace' } as const;
const UPDATES = { effect: 'update' } as const;

function domainEncryption(versionArgument: string): Corrections['mayReplace'] {
  const ofBlock = { note: 'Turning encryption on replaces it before Elasticsearch 6.7.' };
  return {
    encrypt_at_rest: ofBlock,
    'encrypt_at_rest.enabled': when.domainEncryption(versionArgument),
    node_to_node_encryption: ofBlock,
    'node_to_node_encryption.enabled': when.domainEncryption(versionArgument),
  };
}

const LOAD_BALANCER: Overlay = {
  source: 'internal/service/elbv2/load_balancer.go',
  mayReplace: {
    security_groups: when.BALANCER_GROUPS,
    subnet_mapping: { note: 'A network load balancer is replaced when it loses a mapping.' },
    subnets: when.BALANCER_SUBNETS,
  },
};

export const OVERLAYS: ReadonlyMap<string, Overlay> = new Map(
  Object.entries<Overlay>({
    aws_alb: LOAD_BALANCER,
    aws_docdb_cluster: {
      source: 'internal/service/docdb/cluster.go',
      only: {
        6: {
          mayReplace: { serverless_v2_scaling_configuration: { note: 'Removing the block replaces the cluster.' } },
          corrected: { serverless_v2_scaling_configuration: { whenAdded: 'update', whenRemoved: 'replace' } },
        },
      },
    },
    aws_dynamodb_table: {
      source: 'internal/service/dynamodb/table.go',
      mayReplace: { restore_source_name: when.UNLESS_REMOVED, restore_source_table_arn: when.UNLESS_REMOVED },
      // A key has to be among the table's attributes, which the generator does not arrange.
      corrected: {
        hash_key: REPLACES,
        'local_secondary_index.name': REPLACES,
        range_key: REPLACES,
      },
      only: {
        5: { corrected: { billing_mode: { providerDefault: 'PROVISIONED' } } },
        6: {
          mayReplace: {
            'warm_throughput.read_units_per_second': when.LOWERED,
            'warm_throughput.write_units_per_second': when.LOWERED,
          },
        },
      },
    },
    aws_eks_cluster: {
      source: 'internal/service/eks/cluster.go',
      mayReplace: {
        'compute_config.node_role_arn': {
          note: 'Changing a role that is set replaces the cluster; setting the first does not.',
        },
        encryption_config: { note: 'Removing the block replaces the cluster; adding it does not.' },
      },
      echoes: { id: 'name' },
    },
    aws_elasticache_cluster: {
      source: 'internal/service/elasticache/cluster.go',
      mayReplace: { engine_version: when.DOWNGRADED, node_type: when.ON_MEMCACHED },
    },
    aws_elasticache_replication_group: {
      source: 'internal/service/elasticache/replication_group.go',
      mayReplace: {
        engine: when.BACK_TO_REDIS,
        engine_version: when.DOWNGRADED,
        transit_encryption_enabled: when.ON_OLD_REDIS,
      },
      // The state gets the port from AWS, and the provider ignores that this one is not written.
      corrected: { port: { providerDefault: 6379 } },
    },
    aws_elasticache_serverless_cache: {
      source: 'internal/service/elasticache/serverless_cache.go',
      only: { 6: { mayReplace: { engine: when.SERVERLESS_ENGINE, major_engine_version: when.UNLESS_VALKEY_UPGRADE } } },
    },
    aws_elasticsearch_domain: {
      source: 'internal/service/elasticsearch/domain.go',
      mayReplace: { elasticsearch_version: when.WITHOUT_UPGRADE_PATH, ...domainEncryption('elasticsearch_version') },
    },
    aws_fsx_lustre_file_system: {
      source: 'internal/service/fsx/lustre_file_system.go',
      mayReplace: { 'metadata_configuration.iops': when.LOWERED, storage_capacity: when.LUSTRE_CAPACITY },
    },
    aws_iam_instance_profile: { source: 'internal/service/iam/instance_profile.go', echoes: { id: 'name' } },
    aws_iam_role: { source: 'internal/service/iam/role.go', echoes: { id: 'name' } },
    aws_instance: {
      source: 'internal/service/ec2/ec2_instance.go',
      mayReplace: {
        instance_type: { note: 'It is replaced when the two types have no processor architecture in common.' },
        'launch_template.version': {
          note: 'It is replaced unless the new version is the one that it was launched from.',
        },
        user_data: when.REPLACING_USER_DATA,
        user_data_base64: when.REPLACING_USER_DATA,
      },
    },
    aws_key_pair: { source: 'internal/service/ec2/ec2_key_pair.go', echoes: { id: 'key_name' } },
    aws_kinesis_stream: {
      source: 'internal/service/kinesis/stream.go',
      corrected: { stream_mode_details: UPDATES, 'stream_mode_details.stream_mode': UPDATES },
    },
    aws_launch_template: {
      source: 'internal/service/ec2/ec2_launch_template.go',
      recomputed: [
        { attribute: ALIASES.$Latest, except: [...TEMPLATE_IDENTITY, ...OF_THE_DEFAULT] },
        { attribute: ALIASES.$Default, except: TEMPLATE_IDENTITY, onlyWhenTrue: UPDATES_DEFAULT },
      ],
    },
    aws_lb: LOAD_BALANCER,
    aws_msk_cluster: {
      source: 'internal/service/kafka/cluster.go',
      mayReplace: { kafka_version: when.KAFKA_DOWNGRADED, storage_mode: when.BACK_TO_LOCAL_STORAGE },
    },
    aws_mwaa_environment: {
      source: 'internal/service/mwaa/environment.go',
      mayReplace: { airflow_version: { note: 'Another major version replaces it.' } },
    },
    aws_opensearch_domain: {
      source: 'internal/service/opensearch/domain.go',
      mayReplace: { engine_version: when.WITHOUT_UPGRADE_PATH, ...domainEncryption('engine_version') },
    },
    aws_placement_group: { source: 'internal/service/ec2/ec2_placement_group.go', echoes: { id: 'name' } },
    aws_rds_cluster: { source: 'internal/service/rds/cluster.go', mayReplace: { storage_type: when.UNLESS_AURORA } },
    aws_ssm_parameter: {
      source: 'internal/service/ssm/parameter.go',
      mayReplace: { tier: when.BACK_TO_STANDARD_TIER },
    },
    aws_subnet: {
      source: 'internal/service/ec2/vpc_subnet.go',
      only: { 6: { mayReplace: { ipv6_cidr_block: when.ASSIGNED_IPV6 } } },
    },
    aws_vpc: { source: 'internal/service/ec2/vpc_.go', mayReplace: { instance_tenancy: when.UNLESS_TO_SHARED } },
    null_data_source: { source: 'internal/provider/data_source.go', echoes: { outputs: 'inputs' }, echoesAsText: true },
    random_password: { source: 'internal/provider/resource_password.go', aliases: { number: 'numeric' } },
    random_string: { source: 'internal/provider/resource_string.go', aliases: { number: 'numeric' } },
    terraform_data: {
      source: 'hashicorp/terraform: internal/builtin/providers/terraform/resource_data.go',
      rows: { input: ['update', 'any', 'optional'], triggers_replace: ['replace', 'any', 'optional'] },
      recomputed: [{ attribute: 'output', except: ['triggers_replace'] }],
      echoes: { output: 'input' },
      echoesNull: true,
    },
  }),
);
