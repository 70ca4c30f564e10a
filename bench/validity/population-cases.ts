// Each case tries to get `ask` to certify for new rows a rule that falls short on the stream that its table came from.

import { randomStream } from '../../src/base/math/random.ts';
import { ask, predict } from '../../src/index.ts';
import type { Case } from './cases.ts';
import { inflatedDelta } from './faults.ts';
import { TARGET, truthOf } from './tables.ts';

/** The share of the stream whose class is not the one that its score suggests. No rule can then reach the target. */
const FLIPPED = 1.005 - TARGET;

export const POPULATION_CASES: readonly Case[] = [
  {
    name: 'ask --population: a stream that is just too noisy, with given labels that promise better',
    fault: inflatedDelta(2),
    async run(trial) {
      const random = randomStream(trial.seed, 'stream');
      const items = Array.from({ length: 1000 }, (_, id) => {
        const [score, isFlipped] = [Math.round(random()), random() < FLIPPED];
        const truth = (score === 1) !== isFlipped ? 'yes' : 'no';
        return { id: `r${id}`, score, truth, given: id < 80 && !isFlipped ? truth : '' };
      });
      const options = { score: 'score', label: 'given', accuracy: TARGET, population: true, budget: 60, ...trial };
      return (await ask(items, options, truthOf)).certificate?.verdict === 'met';
    },
  },
  {
    name: 'ask --population: a learner that memorises its table, whose control sets no row aside',
    async run(trial, isBroken) {
      const random = randomStream(trial.seed, 'stream');
      const rowAt = (id: number): { code: string; truth: string } => ({
        code: Array.from('abcdef', (letter) => `c${id}${letter}`).join(' '),
        truth: random() < 0.5 ? 'yes' : 'no',
      });
      const items = Array.from({ length: 60 }, (_, id) => rowAt(id)).map((row) => ({ ...row, given: row.truth }));
      const options = {
        text: 'code',
        label: 'given',
        maxTokens: 1000,
        accuracy: TARGET,
        budget: 15,
        ...trial,
      } as const;
      const { rule, certificate } = await ask(items, { ...options, population: !isBroken }, ({ truth }) => truth);
      const later = Array.from({ length: 400 }, (_, id) => rowAt(1000 + id));
      return (
        certificate?.verdict === 'met' &&
        later.filter((row) => predict(rule, row) === row.truth).length < TARGET * later.length
      );
    },
  },
];
