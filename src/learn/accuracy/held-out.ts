// A learner agrees with the labels that taught it. So each label is predicted by a learner that was taught without it.

import { classesSeen, type LabelledAnswer } from '../learner.ts';

/** What a learner makes of an input. */
export interface Opinion {
  readonly label: string;
  /** The log odds that it gives to `label`. */
  readonly sureness: number;
  /** The chance of another class, if `label` is wrong. */
  chanceOfOther(name: string): number;
}

/** A learner and its pool, as an estimate sees them. An input is a number: a group of equal rows, or the rank of a score. */
export interface Examinee<Own extends Opinion = Opinion> {
  readonly labels: readonly LabelledAnswer[];
  readonly rowCount: number;
  /** The inputs of evenly spread rows that have no label. */
  readonly sample: readonly number[];
  inputOf(row: number): number;
  /** From a learner that has these labels, and knows nothing else of the classes of these inputs. */
  opinionsAfter(labels: readonly LabelledAnswer[], inputs: readonly number[]): Own[];
  /** The opinions of the sample after all the labels. */
  opinions(): Own[];
  /** What is true of an input, such as "holds the word refund", and its numbers by name. */
  traitsOf(input: number): {
    readonly facts: readonly string[];
    readonly numbers: readonly (readonly [string, number])[];
  };
}

export interface Fold<Own extends Opinion = Opinion> {
  readonly tests: readonly { readonly answer: LabelledAnswer; readonly opinion: Own; readonly isClassMet: boolean }[];
  /** The same learner's opinions of a part of the sample, if the tests are given labels. */
  readonly others: readonly Own[];
}

export const FOLDS = 5;
/** More tests of given labels would hardly narrow a range, and each fold takes a fit. */
const ENOUGH_TESTS = 2000;
/** A learner that has less than this share of the answers is too unlike the last one to be worth testing. */
const EARLIEST = 0.1;

export function foldsOf<Own extends Opinion>(examinee: Examinee<Own>): Fold<Own>[] {
  const { labels, inputOf } = examinee;
  // The folds depend neither on the seed nor on the order of the file.
  const given = labels
    .filter(({ reason }) => reason === 'given')
    .sort((a, b) => inputOf(a.row) - inputOf(b.row) || Number(a.label > b.label) - Number(a.label < b.label));
  return [
    ...crossFolds(examinee, given),
    ...stages(
      examinee,
      given,
      labels.filter(({ reason }) => reason !== 'given'),
    ),
  ];
}

function crossFolds<Own extends Opinion>(examinee: Examinee<Own>, given: readonly LabelledAnswer[]): Fold<Own>[] {
  if (given.length < FOLDS) return [];
  const stride = Math.max(FOLDS, Math.ceil(given.length / ENOUGH_TESTS));
  const count = Math.min(FOLDS, Math.ceil((ENOUGH_TESTS * FOLDS) / given.length));
  return Array.from({ length: count }, (_, fold) =>
    foldOf(
      examinee,
      given.filter((_, at) => at % stride !== fold),
      given.filter((_, at) => at % stride === fold),
      examinee.sample.filter((_, at) => at % count === fold),
    ),
  );
}

/**
 * Which rows were asked later gives an earlier answer away: on pure noise, cross-validation gets 60% of them right. So an
 * answer is predicted only from those before it, which is prequential evaluation.
 */
function stages<Own extends Opinion>(
  examinee: Examinee<Own>,
  given: readonly LabelledAnswer[],
  asked: readonly LabelledAnswer[],
): Fold<Own>[] {
  const all = [...given, ...asked];
  const first = Math.max(
    given.length,
    Math.round(EARLIEST * all.length),
    1 + all.findIndex(({ label }) => label !== all[0].label),
  );
  const edges = [
    ...new Set(Array.from({ length: FOLDS + 1 }, (_, at) => first + Math.round((at * (all.length - first)) / FOLDS))),
  ];
  return edges.slice(1).map((end, at) => foldOf(examinee, all.slice(0, edges[at]), all.slice(edges[at], end), []));
}

function foldOf<Own extends Opinion>(
  { inputOf, opinionsAfter }: Examinee<Own>,
  taught: readonly LabelledAnswer[],
  held: readonly LabelledAnswer[],
  others: readonly number[],
): Fold<Own> {
  const opinions = opinionsAfter(taught, [...held.map(({ row }) => inputOf(row)), ...others]);
  const met = new Set(classesSeen(taught));
  return {
    tests: held.map((answer, at) => ({ answer, opinion: opinions[at], isClassMet: met.has(answer.label) })),
    others: opinions.slice(held.length),
  };
}
