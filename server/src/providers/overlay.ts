// What planning against a made-up state cannot show, reviewed against the source that each entry names.
import type { ArgumentRow } from './argument';
import { isRandom } from './inert';

/** Computed attributes that the plan of an update in place shows as "known after apply". */
export interface Recomputation {
  readonly attribute: string;
  /** A change of any other top-level argument does it. */
  readonly except: readonly string[];
  /** It happens only while this bool argument is true. */
  readonly onlyWhenTrue?: string;
}

export interface Overlay {
  /** A file of the provider's repository, unless it names another. */
  readonly source: string;
  /** For a type that no provider binary serves. */
  readonly rows?: Readonly<Record<string, ArgumentRow>>;
  /** Arguments that may replace, whatever the generator found, each with the sentence that says when. */
  readonly mayReplace?: Readonly<Record<string, string>>;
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

const TEMPLATE_IDENTITY = ['name', 'name_prefix', 'description'];
const ON_DOWNGRADE = 'A lower version replaces it; a higher one is applied in place.';
const WITHOUT_UPGRADE_PATH = 'It is replaced unless AWS lists the new version as a compatible upgrade.';
const ON_USER_DATA = 'It is replaced when user_data_replace_on_change is true.';

const ON_DISABLING = 'Turning encryption off replaces it, and so does turning it on before Elasticsearch 6.7.';
const DOMAIN_ENCRYPTION = {
  'encrypt_at_rest.enabled': ON_DISABLING,
  'node_to_node_encryption.enabled': ON_DISABLING,
};

const LOAD_BALANCER: Overlay = {
  source: 'internal/service/elbv2/load_balancer.go',
  mayReplace: {
    security_groups: 'A network load balancer is replaced when it gains its first group or loses its last.',
    subnet_mapping: 'A network load balancer is replaced when it loses a mapping.',
    subnets: 'A network load balancer is replaced when it loses a subnet.',
  },
};

export const OVERLAYS: ReadonlyMap<string, Overlay> = new Map(
  Object.entries<Overlay>({
    aws_alb: LOAD_BALANCER,
    aws_eks_cluster: {
      source: 'internal/service/eks/cluster.go',
      mayReplace: {
        'compute_config.node_role_arn': 'Changing a role that is set replaces the cluster; setting the first does not.',
        encryption_config: 'Removing the block replaces the cluster; adding it does not.',
      },
      echoes: { id: 'name' },
    },
    aws_elasticache_cluster: {
      source: 'internal/service/elasticache/cluster.go',
      mayReplace: { engine_version: ON_DOWNGRADE, node_type: 'It is replaced when the engine is memcached.' },
    },
    aws_elasticache_replication_group: {
      source: 'internal/service/elasticache/replication_group.go',
      mayReplace: { engine_version: ON_DOWNGRADE },
    },
    aws_elasticsearch_domain: {
      source: 'internal/service/elasticsearch/domain.go',
      mayReplace: { elasticsearch_version: WITHOUT_UPGRADE_PATH, ...DOMAIN_ENCRYPTION },
    },
    aws_iam_role: { source: 'internal/service/iam/role.go', echoes: { id: 'name' } },
    aws_instance: {
      source: 'internal/service/ec2/ec2_instance.go',
      mayReplace: {
        instance_type: 'It is replaced when the two types have no processor architecture in common.',
        'launch_template.version': 'It is replaced unless the new version is the one that it was launched from.',
        user_data: ON_USER_DATA,
        user_data_base64: ON_USER_DATA,
      },
    },
    aws_key_pair: { source: 'internal/service/ec2/ec2_key_pair.go', echoes: { id: 'key_name' } },
    aws_launch_template: {
      source: 'internal/service/ec2/ec2_launch_template.go',
      recomputed: [
        { attribute: 'latest_version', except: [...TEMPLATE_IDENTITY, 'default_version', 'update_default_version'] },
        { attribute: 'default_version', except: TEMPLATE_IDENTITY, onlyWhenTrue: 'update_default_version' },
      ],
    },
    aws_lb: LOAD_BALANCER,
    aws_msk_cluster: { source: 'internal/service/kafka/cluster.go', mayReplace: { kafka_version: ON_DOWNGRADE } },
    aws_mwaa_environment: {
      source: 'internal/service/mwaa/environment.go',
      mayReplace: { airflow_version: 'Another major version replaces it.' },
    },
    aws_opensearch_domain: {
      source: 'internal/service/opensearch/domain.go',
      mayReplace: { engine_version: WITHOUT_UPGRADE_PATH, ...DOMAIN_ENCRYPTION },
    },
    aws_rds_cluster: {
      source: 'internal/service/rds/cluster.go',
      mayReplace: { storage_type: 'It is replaced unless the engine is Aurora.' },
    },
    aws_ssm_parameter: {
      source: 'internal/service/ssm/parameter.go',
      mayReplace: { tier: 'Going from Advanced to Standard replaces it.' },
    },
    aws_subnet: {
      source: 'internal/service/ec2/vpc_subnet.go',
      mayReplace: { ipv6_cidr_block: 'It is replaced when assign_ipv6_address_on_creation was true.' },
    },
    aws_vpc: {
      source: 'internal/service/ec2/vpc_.go',
      mayReplace: { instance_tenancy: 'Only the change from dedicated to default is made in place.' },
    },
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
