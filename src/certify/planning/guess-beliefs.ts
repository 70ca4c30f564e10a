// The beliefs for a labelled table, whose rows can be read together with their guesses.

import { argMax } from '../../base/math/dense.ts';
import type { GuessModel } from '../../learn/guesses/guess-model.ts';
import { type Checked, fitTrust } from '../../learn/guesses/trust.ts';
import type { Guesses } from '../../learn/learner.ts';
import type { RowBeliefs } from './row-beliefs.ts';

/** The learner says which class a row has if its leading guess is wrong, and helps to say whether it is. */
export function beliefsBesideGuesses(
  own: RowBeliefs,
  { leads }: GuessModel,
  guesses: Guesses,
  checked: readonly Checked[],
): RowBeliefs {
  const trust = fitTrust(guesses, checked);
  const classes = [...new Set([...own.classes, ...leads.classes])];
  let last = { row: -1, right: 0, scale: 1 };
  function chanceOf(row: number, name: string): number {
    const lead = leads.classOf(row);
    if (lead === undefined) return own.chanceOf(row, name);
    if (last.row !== row) {
      const believed = own.chanceOf(row, lead);
      const right = trust.chanceRight(row, believed);
      last = { row, right, scale: (1 - right) / Math.max(1e-12, 1 - believed) };
    }
    return name === lead ? last.right : last.scale * own.chanceOf(row, name);
  }
  return {
    rule: own.rule,
    classes,
    chanceOf,
    classOf: (row, except) => classes[argMax(classes.map((name) => (name === except ? -1 : chanceOf(row, name))))],
  };
}
