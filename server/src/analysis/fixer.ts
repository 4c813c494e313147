import { basename } from '../files/paths';
import type { Steps } from '../memo/steps';
import type { Configuration } from '../pools/configuration';
import type { Objection } from '../pools/objections';
import type { Loader } from '../project/loader';
import { offered, type Fix, type Safety } from '../rewrite/fix';
import { RULES } from '../rules';
import { isEditRule, type FixContext, type ProposedFix } from '../rules/rule';
import { linesOf } from '../syntax/positions';
import type { SourceFile } from '../syntax/tree';
import { isHclFile } from '../terraform/file-kinds';
import { lazy, obtain } from '../text/caching';
import { readsSecret, type Claim } from './acceptance/claim';
import { acceptFix } from './acceptance/fix';
import { claimsOfUnseen, type TextClaim } from './acceptance/text-claim';
import { bySeverity, findingKey } from './findings';
import { FixChecker, type FixCheckerHost } from './fix-checker';
import { locate, locationKey } from './locations';
import type { Finding } from './results';
import type { RootCache } from './root-cache';
import { EDIT_NOT_COMPARED, UNUSED_SUPPRESSION } from './rule-list';
import type { Secrets } from './secrets';
import { removeSuppressionFix, suppressFix } from './suppression-fixes';
import { suppressionsIn, usageKey } from './suppressions';
import { unusedRules, type SuppressionUse } from './unused-suppressions';

export interface FixerHost extends FixCheckerHost {
  readonly cache: RootCache;
  rootsOf(path: string): readonly string[];
  configurationsUsing(path: string): readonly Configuration[];
  suppressionUses(path: string): readonly SuppressionUse[];
  baselineAt(path: string): Loader | undefined;
}

/** Works out fixes when they are asked for: never on a keystroke, and only of the grades that are wanted. */
export class Fixer {
  private readonly checker: FixChecker;

  constructor(private readonly host: FixerHost) {
    this.checker = new FixChecker(host);
  }

  fixesFor(findings: readonly Finding[], level: Safety): Steps<Fix[][]> {
    return this.host.cache.holding(this.find(findings, level));
  }

  refactoringsAt(file: SourceFile, offset: number): Steps<Fix[]> {
    return this.host.cache.holding(this.findRefactorings(file, offset));
  }

  objectionTo(fixes: readonly Fix[]): Steps<Objection | undefined> {
    return this.host.cache.holding(this.checker.objectionTo(fixes));
  }

  private *find(findings: readonly Finding[], level: Safety): Steps<Fix[][]> {
    const [readers, proposed] = [new Readers(this.host, findings), [] as ProposedFix[][]];
    const isInLevel = ({ safety }: Fix): boolean => level === 'manual' || safety === 'safe' || safety === level;
    for (const finding of findings) {
      // A fallback may have a better grade than the fix that it stands in for.
      const mayDo = (fix: Fix): boolean => isInLevel(fix) || (fix.safety !== 'manual' && fix.fallback !== undefined);
      proposed.push(this.proposedFor(finding, level, readers).filter(mayDo));
      yield;
    }
    return (yield* this.checker.checked(proposed)).map((fixes) => fixes.filter(isInLevel));
  }

  private *findRefactorings({ path }: SourceFile, offset: number): Steps<Fix[]> {
    const readers = new Readers(this.host, []);
    const proposed = RULES.flatMap((rule) => rule.refactorings?.(path, offset, readers) ?? []);
    return (yield* this.checker.checked([proposed])).flat();
  }

  private proposedFor(finding: Finding, level: Safety, readers: Readers): ProposedFix[] {
    const file =
      isHclFile(basename(finding.file)) || finding.rule !== EDIT_NOT_COMPARED
        ? this.host.loader.parsedFile(finding.file)
        : undefined;
    if (!file) return [];
    const offset = linesOf(file).offsetAt(finding.range.start);
    if (finding.rule === UNUSED_SUPPRESSION) return this.forUnusedSuppression(finding, file, offset);
    const roots = new Set([...finding.instances.map(({ root }) => root), ...readers.rootsOf(finding.file)]);
    const suppress = offered(
      level === 'manual' ? this.silencing(finding, file, offset, [...roots], readers.secrets()) : undefined,
    );
    const rule = RULES.find(({ id }) => id === finding.rule);
    if (!rule || (rule.fixesAreManual && level !== 'manual')) return suppress;

    const key = findingKey(finding.rule, finding);
    const found = [...roots].flatMap((root) => this.host.cache.run(root)?.occurrences.get(key) ?? []);
    const occurrences = found.map(({ occurrence }) => occurrence).sort(bySeverity);
    return found.length > 0 ? [...(rule.fixes?.(occurrences, readers) ?? []), ...suppress] : [];
  }

  private silencing(
    finding: Finding,
    file: SourceFile,
    offset: number,
    roots: readonly string[],
    secrets: Secrets,
  ): Fix | undefined {
    const { host } = this;
    const { rule } = finding;
    if (!isEditRule(rule)) return suppressFix(rule, file, offset);
    const runs = roots.flatMap((root) => host.cache.run(root) ?? []);
    const evaluated = runs.flatMap((run) => run.claimsAt(rule, finding));
    const claims =
      rule === EDIT_NOT_COMPARED ? claimsOfUnseen(evaluated, finding, file, host.baselineAt(file.path)) : evaluated;
    const used = host.suppressionUses(file.path).map((use) => use.used);
    const isSecret = (claim: Claim | TextClaim): boolean =>
      'places' in claim ? claim.places.some((place) => secrets.isSecretAt(locate(place))) : readsSecret(claim, secrets);
    return claims.length > 0
      ? acceptFix({
          rule,
          file,
          offset,
          claims,
          holdsSecret: () => claims.some(isSecret),
          isInUse: (comment) => used.some((keys) => keys.has(usageKey(comment, rule))),
        })
      : undefined;
  }

  private forUnusedSuppression(finding: Finding, file: SourceFile, offset: number): Fix[] {
    const uses = this.host.suppressionUses(finding.file);
    const idle = uses.flatMap((use) => use.idle).find((each) => locationKey(each) === locationKey(finding));
    const suppression = suppressionsIn(file).find(({ comment }) => comment.start === offset);
    // The survey reports an acceptance of an unseen edit, and no root has it among its idle comments.
    const unused = idle ? unusedRules(idle, uses) : suppression?.digests && [EDIT_NOT_COMPARED];
    return offered(suppression && unused && removeSuppressionFix(suppression, unused));
  }
}

/** Who reads each file, and what is secret in it, looked up once for all the findings of a request. */
class Readers implements FixContext {
  private readonly roots = new Map<string, readonly string[]>();
  private readonly configurations = new Map<string, readonly Configuration[]>();
  private readonly counts = new Map<string, number>();
  readonly secrets = lazy(() => this.host.secrets());

  constructor(
    private readonly host: FixerHost,
    findings: readonly Finding[],
  ) {
    for (const { rule } of findings) this.counts.set(rule, this.countOf(rule) + 1);
  }

  countOf(rule: string): number {
    return this.counts.get(rule) ?? 0;
  }

  rootsOf(path: string): readonly string[] {
    return obtain(this.roots, path, () => this.host.rootsOf(path));
  }

  configurationsUsing(path: string): readonly Configuration[] {
    return obtain(this.configurations, path, () => this.host.configurationsUsing(path));
  }
}
