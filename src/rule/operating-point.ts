import type { Rule } from './rule.ts';

/** The rule with another cut-off, or with another head start for the positive class. */
export function withSetting(rule: Rule, positive: string | undefined, setting: number): Rule {
  if (rule.kind === 'cutoff') return { ...rule, cutoff: setting };
  const starts = rule.classes.map(({ name, start }) => (name === positive ? setting : start));
  const least = Math.min(...starts);
  return { ...rule, classes: rule.classes.map((ruleClass, index) => ({ ...ruleClass, start: starts[index] - least })) };
}
