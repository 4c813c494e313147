import { jsonReader, type ReadData } from '../files/data';
import type { ResourceMode } from '../terraform/address';
import { isWithinDotted } from '../terraform/attribute-path';
import { obtain } from '../text/caching';
import { factFromRow, type ArgumentFact } from './argument';
import type { Condition } from './conditions';
import {
  folderOf,
  indexFile,
  nearestAwsMajor,
  NEWEST_AWS_MAJOR,
  olderRows,
  providerOf,
  PROVIDERS,
  sensitiveFile,
  shardFile,
  tolerancesFile,
  UNSAID_DIFFERENCES,
  type AwsMajor,
  type DataFolder,
  type ProviderIndex,
  type ProviderName,
  type RowDifferences,
  type Rows,
  type SensitivePaths,
  type Shard,
  type TolerancesByType,
} from './data-files';
import { NODE_GROUP_ARGUMENTS, NODE_GROUP_TYPE } from './eks-node-group';
import { correctionsOf, OVERLAYS, type Recomputation } from './overlay';
import { toleranceNote, type Tolerances } from './tolerances';

export type { ArgumentEffect, ArgumentFact } from './argument';

/** As an S3 object's `version_id`, or an SSM parameter's `value` where `insecure_value` is written. */
const FOLLOWS_CONTENT =
  /^(?:version_id|etag|revision|(?:insecure_)?value|last_modified|checksum_\w+|\w+_(?:hash|md5|sha256))$/;

/** What changing each argument does, for the AWS, random and null providers and `terraform_data`. Reads lazily. */
export class ProviderFacts {
  private readonly factsByType = new Map<string, ReadonlyMap<string, ArgumentFact> | undefined>();

  constructor(
    private readonly readData: ReadData,
    readonly awsMajor: AwsMajor = NEWEST_AWS_MAJOR,
    private readonly read = jsonReader(readData),
    private readonly byMajor = new Map<AwsMajor, ProviderFacts>(),
  ) {
    byMajor.set(awsMajor, this);
  }

  /** The facts of the nearest major that has some. */
  ofAwsMajor(major: number): ProviderFacts {
    const nearest = nearestAwsMajor(major);
    return obtain(this.byMajor, nearest, () => new ProviderFacts(this.readData, nearest, this.read, this.byMajor));
  }

  /** Undefined for a type that Terraform itself provides, or that we do not know. */
  providerOf(type: string): { readonly name: ProviderName; readonly version: string } | undefined {
    const name = providerOf(type);
    const version = name && this.releaseOf(name);
    return name && version ? { name, version } : undefined;
  }

  releaseOf(provider: ProviderName): string | undefined {
    return this.index(folderOf(provider, this.awsMajor))?.version;
  }

  types(): readonly string[] {
    const generated = PROVIDERS.flatMap((provider) => this.index(provider)?.types ?? []);
    const described = [...OVERLAYS].filter(([, overlay]) => overlay.rows).map(([type]) => type);
    const differing = this.isOlder('aws') ? (this.index(folderOf('aws', this.awsMajor))?.types ?? []) : [];
    const all = new Set([NODE_GROUP_TYPE, ...generated, ...described, ...differing]);
    for (const type of differing) if (!this.rowsOf(type)) all.delete(type);
    return [...all].sort();
  }

  /** By dotted path. Blocks that nest very deeply end early, and only the node group lists `timeouts`. */
  argumentsOf(type: string): ReadonlyMap<string, ArgumentFact> | undefined {
    if (!this.factsByType.has(type)) this.factsByType.set(type, this.load(type));
    return this.factsByType.get(type);
  }

  /** The same with what the provider ignores added to each note, for a reader. */
  describedArgumentsOf(type: string): ReadonlyMap<string, ArgumentFact> | undefined {
    const facts = this.argumentsOf(type);
    const described = [...(facts ?? [])].map(([path, fact]): [string, ArgumentFact] => {
      const ignored = toleranceNote(this.tolerancesOf(type, path), fact.isBlock);
      return [path, ignored ? { ...fact, note: fact.note ? `${fact.note} ${ignored}` : ignored } : fact];
    });
    return facts && new Map(described);
  }

  /** The differences that the provider ignores. They were sought only in arguments that can replace. */
  tolerancesOf(type: string, dottedPath: string): Tolerances {
    const provider = providerOf(type);
    const byPath = provider && this.read<TolerancesByType>(tolerancesFile(folderOf(provider, this.awsMajor)))?.[type];
    return byPath && Object.hasOwn(byPath, dottedPath) ? (byPath[dottedPath] ?? {}) : {};
  }

  /** When an argument that may replace does, where the overlay says. */
  conditionOf(type: string, dottedPath: string): Condition | undefined {
    const { mayReplace } = correctionsOf(type, this.awsMajor);
    return Object.hasOwn(mayReplace, dottedPath) ? mayReplace[dottedPath] : undefined;
  }

  /**
   * The computed attributes that become unknown when these top-level arguments are updated in place. Reviewed only
   * for the types that node groups depend on. The caller checks `onlyWhenTrue` against the new configuration.
   */
  recomputedBy(type: string, changed: readonly string[]): readonly Recomputation[] {
    const recomputed = OVERLAYS.get(type)?.recomputed ?? [];
    return recomputed.filter(({ except }) => changed.some((argument) => !except.includes(argument)));
  }

  /** For a type that is not reviewed: whether an attribute's name says that an update in place may give it a new value. */
  mayFollowEdits(type: string, attribute: string): boolean {
    if (OVERLAYS.get(type)?.recomputed) return false;
    return attribute === 'version' ? !this.argumentsOf(type)?.has(attribute) : FOLLOWS_CONTENT.test(attribute);
  }

  /** The argument that a computed attribute only repeats. */
  echoedBy(type: string, attribute: string): { argument: string; asText: boolean; keepsNull: boolean } | undefined {
    const { echoes = {}, echoesAsText = false, echoesNull = false } = OVERLAYS.get(type) ?? {};
    const argument = Object.hasOwn(echoes, attribute) ? echoes[attribute] : undefined;
    return argument === undefined ? undefined : { argument, asText: echoesAsText, keepsNull: echoesNull };
  }

  /** Pairs of an argument's older name and its present one. */
  aliasesOf(type: string): [older: string, newer: string][] {
    return Object.entries(OVERLAYS.get(type)?.aliases ?? {});
  }

  /** The arguments and computed attributes that the provider marks sensitive or write-only, as paths without indexes. */
  sensitivePaths(mode: ResourceMode, type: string): readonly string[] {
    const provider = providerOf(type);
    return (provider && this.read<SensitivePaths>(sensitiveFile(provider))?.[mode][type]) ?? [];
  }

  isSensitive(mode: ResourceMode, type: string, dottedPath: string): boolean {
    return isInSensitive(dottedPath, this.sensitivePaths(mode, type));
  }

  private load(type: string): ReadonlyMap<string, ArgumentFact> | undefined {
    if (type === NODE_GROUP_TYPE) return this.nodeGroupArguments();
    const rows = this.rowsOf(type);
    if (!rows) return undefined;
    const { mayReplace, corrected } = correctionsOf(type, this.awsMajor);
    const facts = Object.entries(rows).map(([path, row]): [string, ArgumentFact] => {
      const condition = mayReplace[path];
      const conditional = condition && { effect: 'may-replace' as const, note: condition.note };
      return [path, { ...factFromRow(row), ...conditional, ...corrected[path] }];
    });
    return new Map(facts);
  }

  /** An older major only lacks some; a test holds it to that. */
  private nodeGroupArguments(): ReadonlyMap<string, ArgumentFact> {
    if (!this.isOlder('aws')) return NODE_GROUP_ARGUMENTS;
    const differences: RowDifferences = { ...UNSAID_DIFFERENCES, ...this.differencesOf(NODE_GROUP_TYPE) };
    return new Map([...NODE_GROUP_ARGUMENTS].filter(([path]) => differences[path] !== null));
  }

  private rowsOf(type: string): Rows | undefined {
    const provider = providerOf(type);
    if (!provider) return OVERLAYS.get(type)?.rows;
    const rows = this.read<Shard>(shardFile(provider, type))?.[type];
    return this.isOlder(provider) ? olderRows(rows, this.differencesOf(type)) : rows;
  }

  private differencesOf(type: string): RowDifferences | undefined {
    return this.read<Record<string, RowDifferences>>(shardFile(folderOf('aws', this.awsMajor), type))?.[type];
  }

  private isOlder(provider: ProviderName): boolean {
    return folderOf(provider, this.awsMajor) !== provider;
  }

  private index(folder: DataFolder): ProviderIndex | undefined {
    return this.read<ProviderIndex>(indexFile(folder));
  }
}

/** Whether a path is sensitive or leads to one that is. JSON writes a nested block as one attribute. */
export function holdsSensitive(path: string, sensitivePaths: readonly string[]): boolean {
  return sensitivePaths.some((each) => isWithinDotted(each, path));
}

/** True for what lies inside a sensitive attribute too, but not for a block that merely holds one. */
export function isInSensitive(path: string, sensitivePaths: readonly string[]): boolean {
  return sensitivePaths.some((each) => isWithinDotted(path, each));
}
