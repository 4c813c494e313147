import { isEditRule, type Rule } from '../rules/rule';
import type { SourceFile } from '../syntax/tree';
import type { Place } from '../terraform/problem';
import { lazy } from '../text/caching';
import { spentIn, isSpent } from './acceptance/spent';
import type { RootModel } from './root-model';
import { isCovering, suppressionsIn, type Suppression } from './suppressions';

/** The comments in one root's files, as they bear on what the rules find. */
export class Silencer {
  readonly spent = lazy(() => spentIn(this.baseline?.usersFiles() ?? [], [...this.files.values()]));

  constructor(
    private readonly files: ReadonlyMap<string, SourceFile>,
    private readonly baseline: RootModel | undefined,
  ) {}

  /** Those that silence a rule at any of these places, whatever it finds there. */
  covering(rule: Rule, places: readonly Place[]): Suppression[] {
    const covering = places.flatMap(({ file, span }) => {
      const source = this.files.get(file.path);
      return (source ? suppressionsIn(source) : []).filter(
        (each) => each.rules.some((id) => id === rule.id || id === rule.formerly) && isCovering(each, span.start),
      );
    });
    return isEditRule(rule.id) ? covering.filter((each) => !each.digests && !isSpent(each, this.spent())) : covering;
  }

  /** Those that are tied to a change, and that the baseline has not used up. */
  acceptancesOf(rule: string): Suppression[] {
    return [...this.files.values()]
      .flatMap(suppressionsIn)
      .filter((each) => each.digests && each.rules.includes(rule) && !isSpent(each, this.spent()));
  }
}
