// The student: a short rule that is fitted to the teacher's labels for the sample.

import type { ClaimKind } from '../../../rule/certificate.ts';
import { numberColumns, type RuleClass, type TermToken, type TokenRule, tokenRule } from '../../../rule/rule.ts';
import { type Pin, withPins } from '../../../rule/tokens/edits.ts';
import { BREAK } from '../../../rule/vocabulary.ts';
import type { FeatureSpace } from '../features/space.ts';
import { type ClassHint, leftOut } from '../hints/hints.ts';
import { RULE } from '../settings.ts';
import type { Teacher } from '../teacher/teacher.ts';
import { distil } from './distil.ts';
import { trainingRowsOf } from './training-rows.ts';

export interface RuleWishes {
  readonly pins: readonly Pin[];
  readonly maxTokens: number | undefined;
  /** The claim that the rule is to be audited for, if there is one. An audit pays in labels for every error that a shorter rule adds. */
  readonly claim?: ClaimKind;
}

export function ruleOf(
  space: FeatureSpace,
  teacher: Teacher,
  { pins, maxTokens, claim }: RuleWishes,
): { rule: TokenRule; warnings: string[] } {
  const { input, vocabulary } = space.graph.pool;
  const { classes: names, hints } = teacher.examples;
  const tokenOf = ({ first, second }: ClassHint): TermToken =>
    vocabulary.token(first, second === BREAK ? undefined : second);
  function fitted(): RuleClass[] {
    const isCard = input.text.length === 0 && numberColumns(input).length > 0;
    // Abstaining relies on the margins, so a rule that is to abstain is fitted to the teacher's probabilities without
    // sharpening them.
    return distil(trainingRowsOf(space, teacher, pins, claim === 'band' ? 1 : RULE.sharpness), {
      maxTokens: maxTokens && Math.max(0, maxTokens - pins.length),
      isCard,
      length: space.meaning ? 'fine' : claim ? 'full' : 'short',
    });
  }
  const hinted = hints.classHints.slice(0, maxTokens).map((classHint) => ({ ...tokenOf(classHint), points: 1 }));
  const classes = names.length < 2 ? names.map((name) => ({ name, start: 0, tokens: hinted })) : fitted();
  const listed = new Set(classes.flatMap(({ tokens }) => tokens.map(({ points, ...token }) => JSON.stringify(token))));
  for (const { token } of pins) listed.add(JSON.stringify(token));
  const warnings = hints.classHints
    .filter((classHint) => !listed.has(JSON.stringify(tokenOf(classHint))))
    .flatMap((classHint) => leftOut(classHint, 'there are more hints than the limit on tokens allows'));
  return { rule: withPins(tokenRule(input, 'sum', classes), pins), warnings };
}
