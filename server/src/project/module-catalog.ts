import { jsonReader, missingData, type ReadData } from '../files/data';
import { basename } from '../files/paths';
import { CALL_META_ARGUMENTS } from '../terraform/declarations';
import { parseSource, type RemoteSource } from '../terraform/module-source';
import { compareReleases, parseConstraint, satisfies, type Constraint } from '../terraform/versions';
import {
  ANY_RELEASE,
  holdingAt,
  namesAt,
  namesEver,
  type CatalogEntry,
  type RealInputs,
  type Releases,
} from './catalog-entry';
import type { Traits } from './module-traits';
import { allowsLater, chooseRelease, constraintOfRef, countAmong, type ReleaseChoice } from './release-choice';

export interface ModuleCallSite {
  readonly source: string;
  readonly version: string | undefined;
  /** The version that `terraform init` recorded for this call. It counts only while the constraint allows it. */
  readonly installedVersion?: string;
  /** The source of the known module that the user says this is a copy of, under the same tags and versions. */
  readonly sameAs?: string | undefined;
  /** The names of the arguments that the call sets. */
  readonly inputs: readonly string[];
}

export interface Description {
  readonly kind: 'described';
  readonly name: string;
  /** Below `data/`. */
  readonly file: string;
  /** The known release that the call is taken for, and on what ground. */
  readonly release: string;
  readonly basis: ReleaseChoice['basis'] | 'branch' | 'fork';
  /** The constraint that it was chosen under: the call's own, or else its tag or the installed release. */
  readonly wanted: string;
  /** Why the module in use may behave otherwise, as a clause; findings then say "may". */
  readonly doubt: string | undefined;
  /** The module's own source, where that is at hand, would tell more. */
  readonly isApproximate: boolean;
  /** It makes no groups, only the network that they run in, and most of its resources are left out. */
  readonly isNetwork: boolean;
  /** Of the inputs that the description leaves out, those that cannot reach a group. */
  readonly harmlessInputs: ReadonlySet<string>;
  /** The present name of each input that a major release renamed. */
  readonly renamedInputs: ReadonlyMap<string, string>;
  /** With a doubt, only those that the module has always had. */
  readonly traits: Traits;
  /** By type of group, the keys of an entry that known releases read. Empty unless the module in use may read more. */
  readonly knownGroupKeys: ReadonlyMap<string, ReadonlySet<string>>;
  /** Whether the real module has a variable of this name. True where that is in doubt. */
  declares(input: string): boolean;
}

/** Whether the release in use is this one or a later one. */
export function isSince({ release }: Description, first: string): boolean {
  return compareReleases(release, first) >= 0;
}

/** The value of a call such as `since("18.2.5")`, the one function that descriptions have of their own. */
export function describedCall(
  description: Description | undefined,
  name: string,
  argument: unknown,
): boolean | undefined {
  return description && name === 'since' && typeof argument === 'string' ? isSince(description, argument) : undefined;
}

export interface UnknownRelease {
  readonly kind: 'unknown-release';
  readonly message: string;
}

type Answer = Description | UnknownRelease | undefined;

/** A description says some things about itself in blocks of these types, which are no resources. */
export function isAnnotation(type: string): boolean {
  return type.startsWith('steadyplan_');
}

/** Unrelated modules share a repository's name and tags, so a fork must also be called with mostly upstream's inputs. */
const LEAST_SHARE_OF_UPSTREAM_INPUTS = 0.8;

/** Says which of our descriptions stands for a call of a public module. */
export class ModuleCatalog {
  private readonly readJson: ReturnType<typeof jsonReader>;
  private readonly answers = new Map<string, Answer>();

  constructor(readData: ReadData) {
    this.readJson = jsonReader(readData);
  }

  /** Undefined when the call is not of a module that we know to bear on node groups. */
  describe(call: ModuleCallSite): Answer {
    const [own, source] = [parseSource(call.source), parseSource(call.sameAs ?? call.source)];
    if (own.kind === 'local' || source.kind === 'local') return undefined;
    const entries = this.read<CatalogEntry[]>('catalog.json').filter(({ subfolder }) => subfolder === source.subfolder);
    const upstream = entries.find((each) => isUpstream(source, each));
    const entry = upstream ?? entries.find((each) => isNamedLike(own, each));
    if (!entry) return undefined;
    const inputs = call.inputs.filter((input) => !CALL_META_ARGUMENTS.includes(input));
    const key = JSON.stringify([call.source, call.sameAs, call.version, call.installedVersion, inputs]);
    if (!this.answers.has(key)) {
      const answer = upstream ? this.resolve(entry, own, { ...call, inputs }) : this.asFork(entry, own, inputs);
      const isHarmless = answer?.kind === 'unknown-release' && entry.withoutNodeGroups === ANY_RELEASE;
      this.answers.set(key, isHarmless ? undefined : answer);
    }
    return this.answers.get(key);
  }

  /** What a trait is in any release of any known module, for copies and forks, whose release cannot be told. */
  valuesOf<Name extends keyof Traits>(trait: Name): NonNullable<Traits[Name]>[] {
    const all = this.read<CatalogEntry[]>('catalog.json').flatMap(({ traits = {} }) => Object.values(traits));
    return all.map((traits) => traits[trait]).filter((value) => value !== undefined);
  }

  private resolve(entry: CatalogEntry, source: RemoteSource, call: ModuleCallSite): Answer {
    const releases = this.read<Releases>(entry.releases);
    const wanted = source.kind === 'repository' ? constraintOfRef(source.ref, releases) : constraintOfCall(call);
    if (wanted === undefined) return unknown(`This commit of ${entry.name} is not a release that Steadyplan knows`);
    const constraint = parseConstraint(wanted);
    if (!constraint) return unknown(`The version of ${entry.name} is not a valid constraint`);

    const known = this.knownReleases(entry);
    const choice = chooseRelease(known, constraint, call.inputs, this.realInputs(entry)?.variables);
    const isBranch = source.kind === 'repository' && wanted === ANY_RELEASE;
    if (choice) return this.description(entry, choice.release, isBranch ? 'branch' : choice.basis, constraint);
    const { withoutNodeGroups } = entry;
    if (withoutNodeGroups && constraint.bounds.some((bound) => satisfies(bound, withoutNodeGroups))) return undefined;
    return unknown(
      `Steadyplan knows ${entry.name} from ${known[0]} to ${known.at(-1)}, and this call asks for "${wanted}"`,
    );
  }

  private asFork(entry: CatalogEntry, { ref }: RemoteSource, inputs: readonly string[]): Description | undefined {
    const constraint = parseConstraint(constraintOfRef(ref, this.read<Releases>(entry.releases)) ?? '');
    const release = constraint?.isExact && this.knownReleases(entry).find((each) => constraint.allows(each));
    if (!release) return undefined;
    const shared = countAmong(inputs, namesAt(release, this.realInputs(entry)?.variables));
    const isAlike = shared > 0 && shared >= inputs.length * LEAST_SHARE_OF_UPSTREAM_INPUTS;
    return isAlike ? this.description(entry, release, 'fork', constraint) : undefined;
  }

  private description(
    entry: CatalogEntry,
    release: string,
    basis: Description['basis'],
    constraint: Constraint,
  ): Description {
    const { name, harmlessExcept, isNetwork = false } = entry;
    const doubt = doubtAbout(name, release, basis);
    const real = this.realInputs(entry);
    const isGuess = doubt !== undefined || basis === 'nearest';
    // Older majors get no more releases.
    const mayHaveMore = isGuess || (release === this.knownReleases(entry).at(-1) && allowsLater(constraint, release));
    const [declared, everDeclared] = [namesAt(release, real?.variables), namesEver(real?.variables)];
    const traits = doubt ? [entry.traits?.[ANY_RELEASE]] : holdingAt(release, entry.traits);
    const groupKeys = Object.entries(real?.groupKeys ?? {}).filter(
      ([, runs]) => mayHaveMore && namesAt(release, runs).size > 0,
    );
    return {
      kind: 'described',
      name,
      file: `modules/${holdingAt(release, entry.descriptions)[0]}/main.tf`,
      release,
      basis,
      wanted: constraint.text,
      doubt,
      isApproximate: isGuess || isNetwork,
      isNetwork,
      harmlessInputs: harmlessExcept
        ? new Set([...declared].filter((input) => !harmlessExcept.includes(input)))
        : namesAt(release, entry.harmlessInputs),
      renamedInputs: new Map(Object.entries(entry.renamedInputs ?? {})),
      traits: traits.reduce<Traits>((all, each) => ({ ...all, ...each }), {}),
      knownGroupKeys: new Map(groupKeys.map(([type, runs]) => [type, namesEver(runs)])),
      declares: (input) =>
        !real || doubt !== undefined || declared.has(input) || (mayHaveMore && !everDeclared.has(input)),
    };
  }

  private knownReleases({ releases, descriptions }: CatalogEntry): string[] {
    return Object.keys(this.read<Releases>(releases)).filter((release) => holdingAt(release, descriptions).length > 0);
  }

  private realInputs({ inputs }: CatalogEntry): RealInputs | undefined {
    return inputs === undefined ? undefined : this.read<RealInputs>(inputs);
  }

  private read<T>(name: string): T {
    return this.readJson<T>(`modules/${name}`) ?? missingData(`modules/${name}`);
  }
}

function isUpstream({ kind, host, name }: RemoteSource, { registry, github }: CatalogEntry): boolean {
  return kind === 'registry' ? host === '' && name === registry : host === 'github.com' && name === github;
}

function isNamedLike({ kind, name }: RemoteSource, { github }: CatalogEntry): boolean {
  return kind === 'repository' && basename(name) === basename(github);
}

function unknown(reason: string): UnknownRelease {
  return { kind: 'unknown-release', message: `${reason}, so its node groups are not checked.` };
}

function constraintOfCall({ version = ANY_RELEASE, installedVersion }: ModuleCallSite): string {
  return installedVersion && satisfies(installedVersion, version) ? installedVersion : version;
}

function doubtAbout(name: string, release: string, basis: Description['basis']): string | undefined {
  if (basis === 'fork') return `the source is a fork, which may differ from ${name} ${release}`;
  if (basis === 'branch') return `the source is a branch, which may differ from ${name} ${release}`;
  return basis === 'fitting' ? `only the call's inputs suggest that it is of ${name} ${release}` : undefined;
}
