// Deliberate faults. A case that cannot tell its fault from the real code proves nothing.
import { AimTest, type Frame, type Labels } from '../../src/audit/aim-test.ts';
import { ShareTest } from '../../src/audit/betting.ts';

/** Puts the fault into the audit's code, and returns what takes it out again. */
export type Fault = () => () => void;

function replacing(owner: object, name: string, replace: (real: PropertyDescriptor) => PropertyDescriptor): () => void {
  const real = Object.getOwnPropertyDescriptor(owner, name);
  if (real === undefined) throw new Error(`There is no ${name} to break.`);
  Object.defineProperty(owner, name, replace(real));
  return () => Object.defineProperty(owner, name, real);
}

/** The test passes at half the wealth that it should. */
export const lenientWealth: Fault = () =>
  replacing(ShareTest.prototype, 'wealth', (real) => ({
    get(): number {
      return 2 * real.get?.call(this);
    },
  }));

/** Rows that already have an answer count first, whatever the draw says. */
export const answeredRowsFirst: Fault = () =>
  replacing(AimTest.prototype, 'advance', (real) => ({
    value(this: AimTest, labels: Labels): void {
      const { rows } = (this as unknown as { frame: Frame }).frame;
      rows.subarray(this.drawn.length).sort((a, b) => Number(labels.has(b)) - Number(labels.has(a)));
      real.value.call(this, labels);
    },
  }));

/** A skip counts as agreeing with the rule. */
export const skipsAgree: Fault = () =>
  replacing(AimTest.prototype, 'advance', (real) => ({
    value(this: AimTest, labels: Labels): void {
      real.value.call(this, new Map(Array.from(labels, ([row, label]) => [row, label ?? this.predictionOf(row)])));
    },
  }));
