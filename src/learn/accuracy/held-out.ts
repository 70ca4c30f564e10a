// A learner agrees with the labels that taught it. So each label is predicted by a learner that was taught without it.

import type { LabelledAnswer } from '../learner.ts';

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
  readonly tests: readonly { readonly answer: LabelledAnswer; readonly opinion: Own }[];
  /** The same learner's opinions of a part of the sample. */
  readonly others: readonly Own[];
}

const FOLDS = 5;
/** More tests would hardly narrow a range, and each fold takes a fit. */
const ENOUGH_TESTS = 2000;

export function foldsOf<Own extends Opinion>({ labels, sample, inputOf, opinionsAfter }: Examinee<Own>): Fold<Own>[] {
  // The folds depend neither on the seed nor on the order of the file.
  const sorted = labels.toSorted(
    (a, b) => inputOf(a.row) - inputOf(b.row) || Number(a.label > b.label) - Number(a.label < b.label),
  );
  const stride = Math.max(FOLDS, Math.ceil(sorted.length / ENOUGH_TESTS));
  const count = Math.min(FOLDS, Math.ceil((ENOUGH_TESTS * FOLDS) / sorted.length));
  return Array.from({ length: count }, (_, fold) => {
    const held = sorted.filter((_, at) => at % stride === fold);
    const opinions = opinionsAfter(
      sorted.filter((_, at) => at % stride !== fold),
      [...held.map(({ row }) => inputOf(row)), ...sample.filter((_, at) => at % count === fold)],
    );
    return {
      tests: held.map((answer, at) => ({ answer, opinion: opinions[at] })),
      others: opinions.slice(held.length),
    };
  });
}
