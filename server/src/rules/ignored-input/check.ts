import { wayToGroup } from '../common/finding-places';
import { inEachGroup, type Rule } from '../rule';
import { ignoredInputFixes } from './fixes';
import { suspectInputsOf, type GivenInput } from './inputs';

export const ignoredInput: Rule<GivenInput> = {
  id: 'ignored-input',
  summary: 'A node group input has no effect in this version of the module, or beside these other inputs.',

  *check({ configuration }) {
    const inputs: GivenInput[] = [];
    for (const input of inEachGroup(configuration.groups, suspectInputsOf)) {
      if (input) inputs.push(input);
      else yield;
    }
    // A default that counts for any one group is there for that group.
    const effective = new Set(inputs.filter(({ disregard }) => !disregard).map(({ at }) => at.span));
    for (const input of inputs) {
      const { group, name, value, at, disregard } = input;
      if (!disregard || effective.has(at.span)) continue;
      const { because, certain, doubt } = disregard;
      yield {
        about: group,
        at,
        severity: 'info',
        certain,
        doubt,
        message: ({ names }) => `${name} ${certain ? 'has' : 'may have'} no effect on ${names}: ${because}.`,
        related: wayToGroup(group, at, value),
        detail: input,
      };
    }
  },

  fixes: ([first], context) => (first ? ignoredInputFixes(first.detail, context) : []),
};
