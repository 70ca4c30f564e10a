import { randomStream, shuffle } from '../../base/math/random.ts';
import { InputError } from '../../base/messages.ts';
import { classesSeen, type Evidence, type Learner, type LearnerOptions, labelled } from '../learner.ts';
import { informativeGuesses } from './guess-model.ts';
import { GUESSES } from './settings.ts';

/** For a table with no input column. It asks about rows at random, and there is nothing for a rule to read. */
export function createBlindLearner(order: () => Int32Array, { seed }: LearnerOptions): Learner {
  let rows: Int32Array | undefined;
  return {
    convergesEarly: true,
    next({ answers }, count) {
      rows ??= shuffle(order().slice(), randomStream(seed, 'blind'));
      const taken = new Set(answers.map(({ row }) => row));
      const open = rows.subarray(0, taken.size + count).filter((row) => !taken.has(row));
      return Array.from(open.subarray(0, count), (row) => ({ row, reason: 'random' }));
    },
    rule() {
      throw new InputError('This job reads no input column, so it makes no rule.');
    },
  };
}

/** Lets a learner of cut-offs take some guesses for labels, until it has answers enough. `rowAt` orders the rows by score. */
export function startingFromGuesses(learner: Learner, rowCount: number, rowAt: (rank: number) => number): Learner {
  function withGuesses(evidence: Evidence): Evidence {
    const { answers } = evidence;
    const isSettled = labelled(answers).length >= GUESSES.cutoffAnswers && classesSeen(answers).length > 1;
    const model = isSettled ? undefined : informativeGuesses(evidence);
    if (model === undefined) return evidence;
    const taken = new Set(answers.map(({ row }) => row));
    const rows = Int32Array.from({ length: rowCount }, (_, rank) => rowAt(rank)).filter(
      (row) => model.leads.ofRow[row] > 0 && !taken.has(row),
    );
    const count = Math.min(rows.length, GUESSES.forCutoff);
    const guessed = Array.from({ length: count }, (_, at) => rows[Math.floor(((at + 0.5) * rows.length) / count)]);
    return {
      ...evidence,
      answers: [...answers, ...guessed.map((row) => ({ row, label: model.classOf(row), reason: 'guess' }))],
    };
  }
  return {
    ...learner,
    rule(evidence) {
      const [learned, rows] = [learner.rule(withGuesses(evidence)), new Set(evidence.answers.map(({ row }) => row))];
      const isGuessed = withGuesses(evidence) !== evidence;
      return isGuessed
        ? { ...learned, doubted: learned.doubted?.filter(({ row }) => rows.has(row)), estimate: undefined }
        : learned;
    },
    canStartFrom: (evidence) => withGuesses(evidence) !== evidence,
  };
}
