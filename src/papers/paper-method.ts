// What the papers' methods share.

import { InputError, option } from '../base/messages.ts';
import { listed, quoted } from '../base/wording.ts';
import {
  type Answer,
  classesSeen,
  type Evidence,
  type Learned,
  type Learner,
  type LearnerOptions,
  type RowRequest,
} from '../learn/learner.ts';
import { classKey } from '../rule/class-spelling.ts';

export interface PaperOptions extends LearnerOptions {
  /** The error that the stopping rule allows. */
  readonly epsilon: number;
  /** The chance that the stopping rule may be wrong. */
  readonly delta: number;
  /** The chance that a label is flipped. Undefined chooses the noise-free algorithm. */
  readonly noise?: number;
  readonly positive?: string;
  /** k: how many tokens occur in both classes. */
  readonly nonIndicators?: number;
  /** ε0: the share of rows that hold the rarest of them. */
  readonly rarestShare?: number;
  /** The most nodes that a search may visit. */
  readonly searchLimit?: number;
}

/** The table is not of the kind that a method is for. The interview shows `rows`, which prove it. */
export class BrokenAssumption extends Error {
  constructor(
    message: string,
    readonly rows: readonly number[],
  ) {
    super(message);
  }
}

/** The `stopReason` of a method whose own test passed. */
export const STOPPING_RULE = 'stopping-rule';

/** The two classes, which are equal while only one is known. By default the positive one sorts last, as 1 and yes do. */
export function negativeAndPositive({ answers, classes }: Evidence, positive: string | undefined): [string, string] {
  const names = [...new Set([...classesSeen(answers), ...classes])].sort();
  const named =
    names.find((name) => name === positive) ?? names.find((name) => classKey(name) === classKey(positive ?? '+'));
  if (positive !== undefined && named === undefined && names.length > 1) {
    throw new InputError(
      `${option('positive')} names ${quoted(positive)}, but the classes are ${listed(names.map(quoted))}. Name one of them.`,
    );
  }
  const chosen = named ?? names[names.length - 1];
  return [names.find((name) => name !== chosen) ?? chosen, chosen];
}

/** Yields each question, and is resumed with the next answer, which may be about another row. */
export type Dialogue<Outcome = void> = Generator<RowRequest, Outcome, Answer>;

/** One run of an active algorithm, written as the paper writes it: a loop that asks. */
export interface Script {
  readonly dialogue: Dialogue;
  /** The rule as the run now stands. */
  rule(evidence: Evidence): Learned;
}

/** Makes a learner of a script, by replaying the answers. `start` gets the labels that came with the table. */
export function scriptedLearner(start: (given: readonly Answer[]) => Script): Learner {
  let run: { script: Script; step: IteratorResult<RowRequest, void>; fed: readonly Answer[] } | undefined;

  function advance({ answers }: Evidence): NonNullable<typeof run> {
    const isFed = ({ row, label }: Answer, at: number): boolean =>
      answers[at]?.row === row && answers[at].label === label;
    const given = answers.filter(({ reason }) => reason === 'given');
    let current = run && run.fed.length >= given.length && run.fed.every(isFed) ? run : undefined;
    // A script that throws is spent, so it must not stay cached.
    run = undefined;
    if (current === undefined) {
      const script = start(given);
      current = { script, step: script.dialogue.next(), fed: given };
    }
    let { step } = current;
    for (const answer of answers.slice(current.fed.length)) if (!step.done) step = current.script.dialogue.next(answer);
    run = { script: current.script, step, fed: answers };
    return run;
  }

  return {
    next(evidence) {
      const { step } = advance(evidence);
      return step.done ? [] : [step.value];
    },
    rule: (evidence) => advance(evidence).script.rule(evidence),
  };
}
