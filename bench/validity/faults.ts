// Deliberate faults. A case that cannot tell its fault from the real code proves nothing.

import { attemptDelta } from '../../src/certify/audit/account.ts';
import { AttemptRegister, type Goal } from '../../src/certify/audit/attempt-register.ts';
import type { Score } from '../../src/certify/audit/betting.ts';
import { ShareTest } from '../../src/certify/audit/betting.ts';
import type { TestSetup } from '../../src/certify/audit/metric-test.ts';
import { type Labels, MetricTest } from '../../src/certify/audit/metric-test.ts';
import { RowIdentities } from '../../src/data/dataset/row-identity.ts';

/** Puts the fault into the audit's code, and returns what takes it out again. */
export type Fault = () => () => void;

function replacing(owner: object, name: string, replace: (real: PropertyDescriptor) => PropertyDescriptor): () => void {
  const real = Object.getOwnPropertyDescriptor(owner, name);
  if (real === undefined) throw new Error(`There is no ${name} to break.`);
  Object.defineProperty(owner, name, replace(real));
  return () => Object.defineProperty(owner, name, real);
}

/** The test passes as if δ were so many times larger. */
export function inflatedDelta(factor: number): Fault {
  return () =>
    replacing(ShareTest.prototype, 'wealth', (real) => ({
      get(): number {
        return factor * real.get?.call(this);
      },
    }));
}

/** Only the test for a verdict of missed does so. If the other did too, it would end the audit first. */
export const hastyMisses: Fault = () =>
  replacing(ShareTest.prototype, 'wealth', (real) => ({
    get(): number {
      return (Reflect.get(this, 'strictly') ? 8 : 1) * real.get?.call(this);
    },
  }));

/** The test passes at half the wealth that it should. */
export const lenientWealth: Fault = inflatedDelta(2);

/** This is no fault: a range holds whenever one stops, so here each bound is the tightest that any draw gave. */
export async function withTightestBounds(isFalse: () => Promise<boolean>): Promise<boolean> {
  const mend = replacing(ShareTest.prototype, 'isPassing', (real) => ({
    get(this: ShareTest): boolean {
      return this.passed || real.get?.call(this);
    },
  }));
  return isFalse().finally(mend);
}

/** This is no fault: every attempt draws the scores near its cut-off more often, whatever the planner chose. */
export function weightedCloseCalls(): () => void {
  const { open } = AttemptRegister.prototype;
  return replacing(AttemptRegister.prototype, 'open', () => ({
    value(this: AttemptRegister, ...[goal, frozen]: Parameters<typeof open>) {
      const { inputCellsOf } = this.dataset;
      const weightOf = (row: number): number => (Math.abs(Number(inputCellsOf(row)[0]) - 0.5) <= 0.13 ? 4 : 1);
      return open.call(this, goal, { ...frozen, weightOf });
    },
  }));
}

/** Rows are drawn by weight, and then counted as if they had been drawn alike. */
export const weightsIgnored: Fault = () => {
  const mends = [
    replacing(ShareTest.prototype, 'meanWeight', () => ({ get: () => 1 })),
    replacing(MetricTest.prototype, 'drawnFor', () => ({
      value(this: MetricTest): number[] {
        return this.scores.map(() => this.setup.frame.rows.length / this.scores.length);
      },
    })),
    replacing(ShareTest.prototype, 'add', (real) => ({
      value(this: ShareTest, score: Score): void {
        real.value.call(this, score, 1);
      },
    })),
  ];
  return () => {
    for (const mend of mends) mend();
  };
};

/** The draw stays the same when cells of the answer column change. */
export const unsaltedDraw: Fault = () => replacing(RowIdentities.prototype, 'answersHash', () => ({ value: () => '' }));

/** Every attempt spends as much of δ as a first one. */
export const freshAccounts: Fault = () =>
  replacing(AttemptRegister.prototype, 'nextShare', () => ({
    value: ({ confidence }: Goal) => ({ number: 1, delta: attemptDelta(1, confidence) }),
  }));

/** Changes the labels that the tests of rules and of tables take in. */
function misreading(change: (test: TestSetup & Pick<MetricTest, 'drawn'>, labels: Labels) => Labels): Fault {
  return () =>
    replacing(MetricTest.prototype, 'advance', (real) => ({
      value(this: MetricTest, labels: Labels): void {
        real.value.call(this, change({ ...this.setup, drawn: this.drawn }, labels));
      },
    }));
}

/** Rows that already have an answer count first, whatever the draw says. */
export const answeredRowsFirst: Fault = misreading(({ frame, drawn }, labels) => {
  frame.rows.subarray(drawn.length).sort((a, b) => Number(labels.has(b)) - Number(labels.has(a)));
  return labels;
});

/** Changes what a row scores. */
function misscoring(isPassedOver: (row: number, label: string | undefined) => boolean): Fault {
  return () =>
    replacing(MetricTest.prototype, 'advance', (real) => ({
      value(this: MetricTest, labels: Labels): void {
        const { scoresOf } = this.setup;
        // The best that a skip could score is what an answer that agrees with the prediction does.
        const agreeing = (row: number): [Score, Score] => [scoresOf(row, undefined)[1], scoresOf(row, undefined)[1]];
        this.setup.scoresOf = (row, label) => (isPassedOver(row, label) ? agreeing(row) : scoresOf(row, label));
        real.value.call(this, labels);
        this.setup.scoresOf = scoresOf;
      },
    }));
}

/** A skip counts as agreeing with the rule. */
export const skipsAgree: Fault = misscoring((_, label) => label === undefined);

/** A drawn row counts as right, since the table now holds the source's answer there. */
export const mendedRowsAgree: Fault = misscoring(() => true);
