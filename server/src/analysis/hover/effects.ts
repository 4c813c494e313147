import type { ArgumentEffect } from '../../providers/facts';

/** What follows "Changing this argument". `thing` is what the resource is called. */
export function describeEffect(effect: ArgumentEffect, thing: string): string {
  return {
    replace: `replaces the ${thing}`,
    'may-replace': `may replace the ${thing}`,
    roll: 'rolls every node',
    update: `updates the ${thing} in place`,
    unknown: 'has an effect that is not known',
  }[effect];
}
