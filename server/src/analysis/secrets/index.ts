import { basename } from '../../files/paths';
import { placeOf, usersAncestry } from '../../instances/places';
import type { Loader } from '../../project/loader';
import { editedTexts } from '../../rewrite/apply';
import type { Fix } from '../../rewrite/fix';
import { linesOf } from '../../syntax/positions';
import { contains, overlaps } from '../../syntax/spans';
import type { Expression, SourceFile, Span } from '../../syntax/tree';
import { nodesAt, spanText } from '../../syntax/walk';
import { isConfigurationFile, isTerragruntFile, SETTINGS_FILE } from '../../terraform/file-kinds';
import { obtain } from '../../text/caching';
import { indexBy } from '../../text/grouping';
import { KNOWN_AFTER_APPLY, SENSITIVE } from '../../values/render';
import type { Value } from '../../values/value';
import { instanceKey, locationKey } from '../locations';
import type { Change, ChangeCause, Location, Report } from '../results';
import type { RootModel } from '../root-model';
import { MARKINGS } from './declared';
import { quotesAny, withoutValuesOf } from './hiding';
import { RootSecrets } from './root-secrets';

export interface SecretsContext {
  rootsOf(path: string): readonly string[];
  /** A model of its own, so that following secrets leaves no mark on a report. */
  modelOf(root: string, loader: Loader): RootModel | undefined;
}

interface FileSecrets {
  readonly file: SourceFile;
  readonly spans: readonly Span[];
  /** There is no telling where its secrets are, so its one span is the whole file. */
  readonly isUnsearched?: true;
}

/**
 * Which text holds secrets, for output that leaves the user's screen. The evaluator marks a value from the point where
 * it becomes sensitive; this adds the places that it came from. It does not follow later changes of the files.
 */
export class Secrets {
  private readonly byRoot = new Map<string, RootSecrets | undefined>();
  private readonly byFile = new Map<string, FileSecrets | undefined>();

  constructor(
    private readonly loader: Loader,
    private readonly context: SecretsContext,
  ) {}

  /** In text order, without overlaps. Undefined when there is no telling, so that none of the file may be quoted. */
  spansIn(path: string): readonly Span[] | undefined {
    if (basename(path) === SETTINGS_FILE) return [];
    const secrets = this.secretsIn(path);
    return secrets?.isUnsearched ? undefined : secrets?.spans;
  }

  /** The same answers for other texts of some files. */
  after(texts: Iterable<readonly [path: string, text: string]>): Secrets {
    return new Secrets(this.loader.withTexts(texts), this.context);
  }

  /** A finding or a change loses its values if it lies on a secret, or quotes a string that its root has in one. */
  hideIn(report: Report): Report {
    const strings = new Map<string, string[]>();
    const stringsOf = ({ root }: Change): string[] => obtain(strings, root, () => this.stringsOf(root));
    const causes = report.changes.flatMap((change) =>
      change.causes.filter(
        (each) =>
          this.isSecretAt(each) || [each.before, each.after].some((value) => quotesAny(value, stringsOf(change))),
      ),
    );
    const [hidden, valuesByPlace] = [new Set(causes), new Map<string, string[]>()];
    for (const cause of causes) {
      const key = locationKey(cause);
      valuesByPlace.set(key, [...(valuesByPlace.get(key) ?? []), cause.before ?? '', cause.after ?? '']);
    }
    const secretsAt = (place: Location): string[] => [
      ...this.textsAt(place),
      ...(valuesByPlace.get(locationKey(place)) ?? []),
    ];
    const ofInstances = indexBy(
      report.findings.flatMap((finding) => finding.instances.map((instance) => ({ instance, finding }))),
      ({ instance }) => instanceKey(instance),
    );
    // Why a new group fails has no cause to lie on, but its finding has a place, which may be another root's secret.
    const behindFailure = (change: Change): string[] => [
      ...(ofInstances.get(instanceKey(change)) ?? []).flatMap(({ finding }) => secretsAt(finding)),
      ...stringsOf(change),
    ];
    const hideInChange = (change: Change): Change => {
      const { causes: own, failure, reason } = change;
      const secrets = [...own.flatMap(secretsAt), ...(failure ? behindFailure(change) : [])];
      return {
        ...change,
        causes: own.map((cause) => (hidden.has(cause) ? withoutValues(cause) : cause)),
        ...(failure && { failure: { ...failure, message: withoutValuesOf(failure.message, secrets) } }),
        ...(reason && { reason: withoutValuesOf(reason, secrets) }),
      };
    };
    return {
      ...report,
      findings: report.findings.map((each) => ({ ...each, message: withoutValuesOf(each.message, secretsAt(each)) })),
      changes: report.changes.map(hideInChange),
    };
  }

  /** Whether a value, marked or not, is made from text that becomes a secret somewhere. */
  isBehind(value: Value): boolean {
    return usersAncestry(value)
      .map(({ site }) => placeOf(site))
      .some(({ file, span }) => this.secretsIn(file.path)?.spans.some((secret) => contains(secret, span)));
  }

  /** For other words about a place, such as a fix's title. */
  hideAt(location: Location, words: string): string {
    return withoutValuesOf(words, this.textsAt(location));
  }

  isSecretAt(location: Location): boolean {
    return this.textsAt(location).length > 0;
  }

  /** Whether a fix's edits change a secret or quote one. */
  isTouchedBy({ id, edits }: Fix): boolean {
    const touches = edits.some(({ file, start, end, text }) =>
      (this.spansIn(file.path) ?? [{ start: 0, end: file.text.length }]).some(
        (secret) => overlaps(secret, { start, end }) || text.includes(spanText(file, secret)),
      ),
    );
    if (touches || (id !== 'restore-baseline-value' && id !== 'add-group-beside')) return touches;
    // These fixes alone bring in text that is in no file now.
    const texts = editedTexts(edits);
    const restored = this.after(texts);
    return edits.some(({ file: { path }, text }) =>
      (restored.spansIn(path) ?? [{ start: 0, end: 0 }]).some((secret) =>
        text.includes(spanText({ text: texts.get(path) ?? '' }, secret)),
      ),
    );
  }

  private textsAt({ file: path, range }: Location): string[] {
    const secrets = this.secretsIn(path);
    if (!secrets?.spans.length) return [];
    const { file, spans, isUnsearched } = secrets;
    const from = linesOf(file).offsetAt(range.start);
    // A value of several lines is pointed at by its name, and a nested block by its header.
    const named = nodesAt(file.body, from).find(
      (node, depth) => node.start === from && (node.kind === 'block' ? depth > 0 : 'equals' in node),
    );
    const to = Math.max(named?.end ?? 0, linesOf(file).offsetAt(range.end));
    const place = { start: from, end: to };
    return (isUnsearched ? [place] : spans.filter((span) => overlaps(span, place))).map((span) => spanText(file, span));
  }

  /** The root's own report names a failure to evaluate it, and then has no values to hide. */
  private stringsOf(root: string): string[] {
    try {
      return this.secretsOfRoot(root)?.strings() ?? [];
    } catch {
      return [];
    }
  }

  private secretsIn(path: string): FileSecrets | undefined {
    if (!this.byFile.has(path)) this.byFile.set(path, this.guardedSearch(path));
    return this.byFile.get(path);
  }

  /** The root's own report names a failure to evaluate it. Here that only means that there is no telling. */
  private guardedSearch(path: string): FileSecrets | undefined {
    try {
      return this.search(path);
    } catch {
      const file = this.loader.parsedFile(path);
      return file && unsearched(file);
    }
  }

  private search(path: string): FileSecrets | undefined {
    const roots = this.context.rootsOf(path).flatMap((root) => this.secretsOfRoot(root) ?? []);
    const readers = roots.filter((root) => root.fileAt(path));
    const file = readers[0]?.fileAt(path);
    if (!file) return undefined;
    const isVarFile = !isConfigurationFile(basename(path)) && !isTerragruntFile(path);
    // In a broken file there is no telling where a value ends.
    if (file.errors.length > 0) {
      const isSuspect = readers.some((root) => !root.isEmpty) || MARKINGS.some((word) => file.text.includes(word));
      return isVarFile || isSuspect ? unsearched(file) : { file, spans: [] };
    }
    const traced = readers.flatMap((root) => root.expressionsIn(path));
    return { file, spans: outermost([...traced, ...(isVarFile ? secretEntries(file, readers) : [])]) };
  }

  private secretsOfRoot(root: string): RootSecrets | undefined {
    if (!this.byRoot.has(root)) {
      const model = this.context.modelOf(root, this.loader);
      this.byRoot.set(root, model && new RootSecrets(model, this.loader.facts));
    }
    return this.byRoot.get(root);
  }
}

function unsearched(file: SourceFile): FileSecrets {
  return { file, spans: [{ start: 0, end: file.text.length }], isUnsearched: true };
}

/** An entry that no root declares may be for another root, where it is sensitive. */
function secretEntries({ body }: SourceFile, roots: readonly RootSecrets[]): Expression[] {
  return body.attributes.flatMap(({ name, value }) => {
    const answers = roots.map((root) => root.isSecretVariable(name.text));
    return answers.includes(true) || !answers.includes(false) ? value : [];
  });
}

function outermost(expressions: readonly Expression[]): Span[] {
  const spans: Span[] = [];
  const hidden = expressions.filter((each) => !isReference(each)).sort((a, b) => a.start - b.start || b.end - a.end);
  for (const { start, end } of hidden) if (start >= (spans.at(-1)?.end ?? 0)) spans.push({ start, end });
  return spans;
}

/** A bare reference gives nothing away; anything else is hidden whole, since keys and lengths are secret too. */
function isReference(expression: Expression): boolean {
  let base = expression;
  while (base.kind === 'member') base = base.object;
  return base !== expression && base.kind === 'identifier';
}

function withoutValues(cause: ChangeCause): ChangeCause {
  const hide = (value: string | null): string | null =>
    value === null || value === KNOWN_AFTER_APPLY ? value : SENSITIVE;
  // A real plan's explanation is written without its secrets.
  const explanation = cause.origin && cause.explanation;
  return { ...cause, before: hide(cause.before), after: hide(cause.after), explanation };
}
