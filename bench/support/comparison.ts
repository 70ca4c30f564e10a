import type { Task } from '../data/task.ts';
import { peerResult } from '../peers/peer.ts';
import { geometricMean, headline } from './figures.ts';
import { errorsOf, givenRows, MODES, type Mode, type Protocol, type Trial } from './trials.ts';

export const BUDGETS = [25, 50, 100, 200];
export const MOST_ROWS = 4000;

/** It keeps tiny errors from ruling a ratio. */
export const CUSHION = 0.005;

export const ratioOf = (ours: readonly number[], theirs: readonly number[], cushion: number = CUSHION): number =>
  geometricMean(ours.map((loss, at) => (loss + cushion) / (theirs[at] + cushion)));

export interface Comparison {
  readonly task: Task;
  /** For each form, the errors at each budget. */
  readonly ours: Record<Mode, number[][]>;
  readonly theirs: Record<Mode, number[]>;
}

/** `peer` names a function of learning.py, and `request` has what it needs beside the protocol. */
export function compare(task: Task, trial: Trial, protocol: Protocol, peer: string, request: object): Comparison {
  const { budgets, seeds } = protocol;
  const given = seeds.map((seed) => givenRows(trial, seed, Math.max(...budgets)));
  const [asking, fromGiven] = MODES.map((mode) => errorsOf(trial, mode, protocol));
  return {
    task,
    ours: { asking, given: fromGiven },
    theirs: peerResult(`learning.${peer}`, { ...request, budgets, given }),
  };
}

/** The ratios of each form, when it asks and when it is given labels. */
export const ratiosOf = ({ ours, theirs }: Comparison): number[] =>
  ours.asking.flatMap((_, form) => MODES.map((mode) => ratioOf(ours[mode][form], theirs[mode])));

export const askingHeadline = (what: string, form: number, comparisons: readonly Comparison[]): string[] =>
  headline(
    what,
    'scikit-learn',
    comparisons.map(({ task, ours, theirs }) => ({ task, ratio: ratioOf(ours.asking[form], theirs.asking) })),
  );
