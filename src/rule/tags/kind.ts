// A rule or a model whose classes are tags. Each is judged by itself, and a row gets every tag whose points are over 0.

import { sigmoid } from '../../base/math/logistic.ts';
import { InputError } from '../../base/messages.ts';
import { counted, listed, printable, quoted, rowsAndShare } from '../../base/wording.ts';
import type { DescribeOptions, RuleKind, Scorer } from '../kind.ts';
import { TAG_SETS } from '../label-scheme.ts';
import { leadingTokens } from '../model/describe.ts';
import { inputColumns, type Model, type ScoredToken, type TokenRule } from '../rule.ts';
import { describeToken, tokenList } from '../tokens/describe.ts';
import { checkTagNames, tagSetOf } from './tag-cells.ts';

export function withTags<Of extends TokenRule | Model>(kind: RuleKind<Of>): RuleKind<Of> {
  return {
    ...kind,
    scheme: TAG_SETS,
    check(rule) {
      if (rule.format !== 5) throw new InputError('A rule for tags has "format": 5. Change that field.');
      checkTagNames(rule.classes.map(({ name }) => name));
      kind.check(rule);
    },
    scorer: (rule, vocabulary) => tagScorer(rule, kind.scorer(rule, vocabulary)),
    // The point is added to the start of the one tag, or of all.
    withOperatingPoint: (rule, positive, point) => ({
      ...rule,
      classes: rule.classes.map((tag) =>
        (positive ?? tag.name) === tag.name ? { ...tag, start: tag.start + point } : tag,
      ),
    }),
    describe: describeTags,
  };
}

function tagScorer({ classes, kind }: TokenRule | Model, each: Scorer): Scorer {
  const totals = each.totals as Float64Array;
  const [labels, places] = [[] as string[], new Map<string, number>()];
  const given: number[] = [];
  const withPoints = (token: ScoredToken): string => `${describeToken(token)} (${token.points})`;
  return {
    ...each,
    labels,
    score(terms, numbers, termCount, vector) {
      each.score(terms, numbers, termCount, vector);
      given.length = 0;
      for (let k = 0; k < totals.length; k++) if (totals[k] > 0) given.push(k);
      const key = given.join();
      if (!places.has(key)) places.set(key, labels.push(tagSetOf(given.map((k) => classes[k].name))) - 1);
      return places.get(key);
    },
    margin: () => totals.reduce((least, total) => Math.min(least, Math.abs(total)), Infinity),
    // A start moves a tag's cut, and makes the tag no likelier.
    probability:
      kind === 'model'
        ? () =>
            totals.reduce((chance, total, k) => chance * sigmoid((total > 0 ? 1 : -1) * (total - classes[k].start)), 1)
        : undefined,
    reasons: () => given.flatMap((k) => each.reasons(k)).sort((left, right) => right.points - left.points),
    explanation: () =>
      given
        .map((k) => `${classes[k].name}: ${each.reasons(k).map(withPoints).join(', ') || 'no single token'}`)
        .join('; ') || 'no tag has enough points',
  };
}

function describeTags(rule: TokenRule | Model, options: DescribeOptions): string[] {
  const [{ coverage }, columns] = [options, listed(inputColumns(rule).map(quoted), 6)];
  const lines =
    rule.kind === 'model'
      ? [
          `A model for tags on ${columns}.${rule.encoder ? ` It needs ${rule.encoder.name ? `the encoder ${quoted(rule.encoder.name)}` : `the vectors in the column ${quoted(rule.encoder.column ?? '')}`} to run.` : ''}`,
          'Under each tag are the tokens that weigh most for it.',
        ]
      : [
          `A rule for tags on ${columns}.`,
          'Each token in a row adds its points, and the row gets every tag that has enough.',
          ...(coverage ? ['In brackets: the rows that hold the token.'] : []),
        ];
  (rule.kind === 'model' ? leadingTokens(rule) : rule).classes.forEach((tag, at) => {
    const covered = coverage?.classes[at];
    const needs = rule.kind === 'model' ? '' : `, needs ${counted(1 - tag.start, 'point')}`;
    const share = coverage && covered ? `: ${rowsAndShare(covered.rows, coverage.rows)}` : '';
    lines.push(
      '',
      printable(tag.name) + needs + share,
      ...tokenList(tag, rule.kind === 'model' ? undefined : covered, options, false),
    );
  });
  return lines;
}
