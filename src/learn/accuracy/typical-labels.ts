// Labels that came with a table may be on its first rows, on those that a search found, or on those that a model got wrong.
// They can stand for new rows only if nothing tells their rows from the rest.

import { binomialAtLeast, binomialAtMost } from '../../base/math/binomial.ts';
import { counted, quoted, wholeNumber } from '../../base/wording.ts';
import { leadsOf } from '../guesses/leads.ts';
import type { Guesses, LabelledAnswer } from '../learner.ts';
import type { Examinee, Fold, Opinion } from './held-out.ts';

/** The chance of a false alarm that each of the three kinds of trait may spend: facts, numbers and opinions. */
const FALSE_ALARM = 0.025;
/** The least difference from the whole table that matters, as Cohen's h. It is from 50% to 55%, or from 5% to 7.4%. */
const LEAST_EFFECT = 0.1;
/** A trait is tested if so many labelled rows have it, or would be expected to. */
const FEWEST_ROWS = 3;
const QUANTILES = [0.1, 0.3, 0.5, 0.7, 0.9];
/** More labelled rows than this show no more, and take time. */
const MOST_ROWS = 2000;

/** The traits of each labelled row, and of each of the others. */
type Sides = readonly [labelled: string[][], others: string[][]];

/** Says how the given labels' rows differ from the rest. It is undefined if they do not. */
export function signOfChoosing(
  examinee: Examinee,
  folds: readonly Fold[],
  guesses: Guesses | undefined,
): string | undefined {
  const given = folds.map(({ tests }) => tests.filter(({ answer }) => answer.reason === 'given'));
  const answers = given.flat().map(({ answer }) => answer);
  const { sample, inputOf, traitsOf, labels, rowCount } = examinee;
  if (answers.length === 0 || sample.length === 0) return undefined;
  const [own, others] = [answers.slice(0, MOST_ROWS).map(({ row }) => inputOf(row)), sample].map((inputs) =>
    inputs.map(traitsOf),
  );
  const ofOpinions = folds.map(({ others }, fold) =>
    opinionSides(
      given[fold].map(({ opinion }) => opinion),
      others,
    ),
  );
  const kinds: Sides[] = [
    [own.map(({ facts }) => [...facts]), others.map(({ facts }) => [...facts])],
    numberSides(
      own.map(({ numbers }) => numbers),
      others.map(({ numbers }) => numbers),
    ),
    [ofOpinions.flatMap(([labelled]) => labelled), ofOpinions.flatMap(([, rest]) => rest)],
  ];
  const differences = kinds.map((sides) => starkestDifference(sides, 1 - labels.length / rowCount));
  return (guesses && signOfCorrecting(answers, guesses)) ?? differences.find((difference) => difference !== undefined);
}

/** Guesses that are worth having are right more often than not, so labels that say otherwise were put where a guess was wrong. */
function signOfCorrecting(answers: readonly LabelledAnswer[], guesses: Guesses): string | undefined {
  const { classOf } = leadsOf(guesses);
  const checked = answers.filter(({ row }) => classOf(row) !== undefined);
  const differing = checked.filter(({ row, label }) => classOf(row) !== label).length;
  if (differing < FEWEST_ROWS || 2 * differing < checked.length) return undefined;
  return `${wholeNumber(differing)} of ${counted(checked.length, 'label')} differ from the guess, as corrections would`;
}

type Numbers = readonly (readonly [name: string, value: number])[];

function numberSides(own: readonly Numbers[], others: readonly Numbers[]): Sides {
  const edges = others[0].map((_, column) => {
    const sorted = Float64Array.from(others, (numbers) => numbers[column][1]).sort();
    return [...new Set(QUANTILES.map((quantile) => sorted[Math.floor(quantile * sorted.length)]))];
  });
  const traitsOf = (numbers: Numbers): string[] =>
    numbers.flatMap(([name, value], column) =>
      Number.isNaN(value)
        ? `have no ${name}`
        : edges[column].filter((edge) => value <= edge).map((edge) => `have a ${name} of at most ${edge}`),
    );
  return [own.map(traitsOf), others.map(traitsOf)];
}

/** One learner judged both sides, and had seen neither. */
function opinionSides(own: readonly Opinion[], others: readonly Opinion[]): Sides {
  const median = Float64Array.from(others, ({ sureness }) => sureness).sort()[others.length >> 1];
  const traitsOf = ({ label, sureness }: Opinion): string[] => [
    `look like ${quoted(label)}`,
    ...(sureness < median ? ['are close calls'] : []),
  ];
  return [own.map(traitsOf), others.map(traitsOf)];
}

function starkestDifference([own, others]: Sides, shareOfOthers: number): string | undefined {
  const counts = new Map<string, [number, number]>();
  [own, others].forEach((rows, side) => {
    for (const trait of rows.flat()) {
      const count = counts.get(trait) ?? [0, 0];
      counts.set(trait, count);
      count[side]++;
    }
  });
  const part = own.length / (own.length + others.length);
  const tested = [...counts].filter(([, [here, there]]) => Math.max(here, part * (here + there)) >= FEWEST_ROWS);
  const [starkest] = tested
    .map(([trait, [here, there]]) => {
      const shares = [here / own.length, there / others.length];
      const [one, other] = shares.map((share) => 2 * Math.asin(Math.sqrt(share)));
      // Given how many rows show the rarer outcome, the labelled ones among them are about binomial.
      const [rare, all] =
        shares[0] + shares[1] > 1
          ? [own.length - here, own.length + others.length - here - there]
          : [here, here + there];
      const chance = 2 * Math.min(binomialAtMost(rare, all, part), binomialAtLeast(rare, all, part));
      return { trait, shares, chance, effect: shareOfOthers * Math.abs(one - other) };
    })
    .filter(({ chance, effect }) => effect >= LEAST_EFFECT && chance < FALSE_ALARM / tested.length)
    .sort((left, right) => left.chance - right.chance || (left.trait < right.trait ? -1 : 1));
  if (starkest === undefined) return undefined;
  const [here, there] = starkest.shares.map((share) => Math.round(100 * share));
  return `${here}% of them ${starkest.trait}, and ${there}% of the rest`;
}
