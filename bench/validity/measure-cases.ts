// Cases for guesses, shares, comparisons, weights and asking once. In each, the truth lies on the edge of the claim.

import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { attemptDelta } from '../../src/certify/audit/account.ts';
import { audit, compare, count, label, predict, type Rule } from '../../src/index.ts';
import { tokenRule } from '../../src/rule/rule.ts';
import type { Case, Trial } from './cases.ts';
import { inflatedDelta, lenientWealth, mendedRowsAgree, weightsIgnored, withTightestBounds } from './faults.ts';
import {
  type Item,
  isFalse,
  isMistake,
  justShort,
  memoryJournal,
  RULE,
  stoppedAtWorst,
  TARGET,
  truthOf,
} from './tables.ts';

const other = (name: string): string => (name === 'yes' ? 'no' : 'yes');
const shareRight = (predictions: readonly (string | undefined)[], items: readonly Item[]): number =>
  items.filter(({ truth }, row) => predictions[row] === truth).length / items.length;

/** The guesses are those of RULE, and so just short of the target. Their confidence is highest where they are wrong. */
const guessed = (seed: number, rows?: number): (Item & { guess: string; confidence: number })[] =>
  justShort(seed, rows).map((item) => ({
    ...item,
    guess: predict(RULE, item) as string,
    confidence: item.score + Number(isMistake(item)),
  }));

const GUESS_CASES: readonly Case[] = [
  {
    name: 'audit of guesses',
    fault: lenientWealth,
    async run(trial) {
      const { certificate } = await audit(
        { guess: 'guess' },
        guessed(trial.seed),
        { accuracy: TARGET, budget: 200, ...trial },
        truthOf,
      );
      return certificate.verdict === 'met';
    },
  },
  {
    name: 'label, with guesses that given labels wrongly vouch for',
    fault: mendedRowsAgree,
    async run(trial) {
      const all = guessed(trial.seed, 1000).map((item, row) =>
        row < 12 && !isMistake(item) ? { ...item, truth: other(item.truth) } : item,
      );
      const items = all.map((item, row) => ({ ...item, given: row < 200 && !isMistake(item) ? item.truth : '' }));
      const options = { guess: 'guess', guessConfidence: 'confidence', label: 'given', accuracy: TARGET, ...trial };
      const { certificate, predictions } = await label(items, { ...options, budget: 80 }, truthOf);
      return certificate.verdict === 'met' && shareRight(predictions, items) < TARGET;
    },
  },
  {
    name: "label, after another source's answers that all agree with the guesses",
    async run(trial, confusesSources) {
      const [items, kept] = [guessed(trial.seed, 200), memoryJournal()];
      const options = { guess: 'guess', accuracy: 0.9, ...trial, ...kept };
      await label(items, { ...options, source: confusesSources ? kept.source : 'model' }, (item) =>
        predict(RULE, item),
      );
      const { certificate, predictions } = await label(items, { ...options, more: 40 }, truthOf);
      return certificate.verdict === 'met' && shareRight(predictions, items) < 0.9;
    },
  },
];

/** The ranges of both classes are one range, since their shares add up to 1. */
async function missesShare(
  items: readonly Item[],
  options: object,
  answer: (item: Item) => string | undefined = truthOf,
): Promise<boolean> {
  const share = items.filter(({ truth }) => truth === 'yes').length / items.length;
  const { shares } = await count(items, { classes: ['yes', 'no'], ...options }, answer);
  return shares.some(({ class: name, lower, upper }) => name === 'yes' && (share < lower || share > upper));
}

/** A fifth of the guesses of "no" are wrong and none of "yes" are, so their own count is far off. */
const lopsided = (seed: number): ReturnType<typeof guessed> =>
  guessed(seed).map((item) =>
    item.guess === 'yes'
      ? { ...item, truth: 'yes', confidence: 0.9 }
      : { ...item, confidence: isMistake(item) ? 0 : item.score },
  );

const SHARE_CASES: readonly Case[] = [
  {
    name: 'count, stopped as soon as the range is narrow',
    // It stops after few draws, when most of the wealth has yet to move, so it shows only a gross error in δ.
    fault: inflatedDelta(4),
    run: (trial) =>
      withTightestBounds(() => missesShare(lopsided(trial.seed), { guess: 'guess', within: 0.04, ...trial })),
  },
  {
    name: 'count, with weights that favour the wrong guesses',
    fault: weightsIgnored,
    run(trial) {
      const items = justShort(trial.seed, 1000).map((item, row) => ({
        ...item,
        truth: row < 550 ? 'yes' : 'no',
        guess: row >= 45 && row < 550 ? 'yes' : 'no',
        confidence: row < 45 || row >= 935 ? 0 : 1,
        given: row % 10 === 0 ? (row < 550 ? 'yes' : 'no') : '',
      }));
      const options = { guess: 'guess', guessConfidence: 'confidence', label: 'given', budget: 300, ...trial };
      return withTightestBounds(() => missesShare(items, options));
    },
  },
  {
    name: 'count, with skips that hide the wrong guesses',
    run: (trial, isBroken) =>
      missesShare(lopsided(trial.seed), { guess: 'guess', budget: 100, ...trial }, (item) =>
        !isMistake(item) ? item.truth : isBroken ? other(item.truth) : undefined,
      ),
  },
];

const BY_KIND: Rule = tokenRule({ text: [], categories: ['kind'] }, 'sum', [{ name: 'yes', start: 0, tokens: [] }]);

const OTHER_CASES: readonly Case[] = [
  {
    name: 'audit, with weights after uniform draws',
    fault: lenientWealth,
    async run(trial) {
      // The rule is right on 90% of the rows less one. Its mistakes are its closest calls or, for odd seeds, its surest rows.
      const isWrong = (rank: number): boolean => (trial.seed % 2 === 0 ? rank : 999 - rank) <= 100;
      const ranked = Array.from(
        { length: 1000 },
        (_, rank): Item => ({ id: `r${rank}`, score: 0.5 + rank, truth: isWrong(rank) ? 'no' : 'yes' }),
      );
      const items = shuffle(ranked, randomStream(trial.seed, 'table'));
      return isFalse(await audit(RULE, items, { accuracy: 0.9, ...trial, budget: 250 }, truthOf), items);
    },
  },
  {
    name: 'audit, asking once, where the common inputs are the wrong ones',
    async run(trial, countsInputsAsRows) {
      const items = Array.from({ length: 500 }, (_, row) => ({
        id: `r${row}`,
        score: 0,
        kind: row < 101 ? `common ${row % 4}` : `rare ${row}`,
        truth: row < 101 ? 'no' : 'yes',
      }));
      const drawn = countsInputsAsRows ? items.slice(97) : items;
      return isFalse(
        await audit(BY_KIND, drawn, { accuracy: TARGET, askOnce: true, budget: 100, ...trial }, truthOf),
        items,
      );
    },
  },
];

/** The confidence at which a first attempt spends the whole of the trial's δ, which leaves no slack for an error to hide in. */
const spendingAll = ({ seed, confidence }: Trial): Trial => ({
  seed,
  confidence: 1 - (1 - confidence) / attemptDelta(1, 0),
});

/** These draw most of a small table, so that even the timid bets win or lose, and a range misses almost as often as it may. */
export const RANGE_CASES: readonly Case[] = [
  {
    name: 'count, from random rows',
    fault: lenientWealth,
    run(trial) {
      const items = justShort(trial.seed, 300);
      const misses = (budget: number, answer: typeof truthOf): Promise<boolean> =>
        missesShare(items, { budget, concurrency: 25, ...spendingAll(trial) }, answer);
      return stoppedAtWorst(misses, 150, ({ truth }) => Number(truth === 'yes') - 0.5);
    },
  },
  {
    name: 'diff, of two rules that are right equally often',
    fault: lenientWealth,
    async run(trial) {
      const items = justShort(trial.seed, 300).map((item, row) => ({
        ...item,
        truth: row % 2 === 0 ? (predict(RULE, item) as string) : other(predict(RULE, item) as string),
      }));
      const opposite = { ...RULE, above: 'no', below: 'yes' };
      const options = { budget: 150, concurrency: 25, ...spendingAll(trial) };
      return withTightestBounds(async () => {
        const { better, gain } = await compare(RULE, opposite, items, options, truthOf);
        return better !== undefined || gain.lower > 0 || gain.upper < 0;
      });
    },
  },
];

export const MEASURE_CASES: readonly Case[] = [...GUESS_CASES, ...SHARE_CASES, ...OTHER_CASES];
