import { randomStream, shuffle } from '../../base/math/random.ts';
import { InputError } from '../../base/messages.ts';
import { classesSeen, type Evidence, isCorrection, type Learner, type LearnerOptions, labelled } from '../learner.ts';
import { informativeGuesses, labelsInFull } from './guess-model.ts';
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
  function withGuesses(evidence: Evidence): { evidence: Evidence; isGuessed: boolean } {
    const own = labelled(evidence.answers).filter((answer) => !isCorrection(evidence, answer));
    const isSettled = own.length >= GUESSES.cutoffAnswers && classesSeen(own).length > 1;
    const model = isSettled ? undefined : informativeGuesses(evidence);
    const skips = evidence.answers.filter(({ label }) => label === undefined);
    const answers = evidence.givenAreCorrections
      ? [...labelsInFull(evidence, isSettled ? own.length : Math.min(rowCount, GUESSES.forCutoff)), ...skips]
      : evidence.answers;
    if (model === undefined) return { evidence: { ...evidence, answers }, isGuessed: false };
    const taken = new Set(answers.map(({ row }) => row));
    const rows = Int32Array.from({ length: rowCount }, (_, rank) => rowAt(rank)).filter(
      (row) => model.leads.ofRow[row] > 0 && !taken.has(row),
    );
    const count = Math.min(rows.length, GUESSES.forCutoff);
    const guessed = Array.from({ length: count }, (_, at) => rows[Math.floor(((at + 0.5) * rows.length) / count)]);
    const taught = guessed.map((row) => ({ row, label: model.classOf(row), reason: 'guess' }));
    return { evidence: { ...evidence, answers: [...answers, ...taught] }, isGuessed: true };
  }
  return {
    ...learner,
    rule(evidence) {
      const [taught, rows] = [withGuesses(evidence), new Set(evidence.answers.map(({ row }) => row))];
      const learned = learner.rule(taught.evidence);
      return taught.isGuessed
        ? {
            ...learned,
            doubted: () => learned.doubted?.().filter(({ row }) => rows.has(row)) ?? [],
            estimate: undefined,
          }
        : learned;
    },
    readsGuesses: (evidence) => withGuesses(evidence).isGuessed,
    canStartFrom: (evidence) => withGuesses(evidence).isGuessed,
  };
}
