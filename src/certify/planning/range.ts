// The range that is shown round the planner's estimate of a cost. docs/benchmarks.md gives its record.

/** Answers in all, with those that have been given. */
export interface CostRange {
  readonly least: number;
  readonly likely: number;
  readonly most: number;
}

/** The multiples of a review's estimate that bound the cost. A table's is the surer, since each answer also mends it. */
const ON_BELIEFS = { rule: [0.4, 4], table: [1 / 3, 2.5] } as const;

/** On fewer answers, the beliefs about a rule are off by as much as a factor of ten. */
const FEWEST_FOR_RULE = 60;

/** Each end is an attempt's estimate at so many standard errors of its misses, times a factor for the luck of later draws. */
const ON_DRAWS = { least: { optimism: 2, factor: 0.7 }, most: { optimism: -0.5, factor: 1.3 } };

/** A range whose ends are further apart than this factor tells a reader nothing. */
const WIDEST = 10;

/** The range from a review that came after `asked` answers and expects `toGo` more. */
export function rangeOnBeliefs(
  product: keyof typeof ON_BELIEFS,
  asked: number,
  toGo: number,
  fewest: number,
): CostRange | undefined {
  if (product === 'rule' && asked < FEWEST_FOR_RULE) return undefined;
  const [least, most] = ON_BELIEFS[product].map((factor) => asked + Math.max(fewest, factor * toGo));
  return { least, likely: asked + toGo, most };
}

/** The range from an attempt's own draws. */
export function rangeOnDraws(asked: number, toGo: (optimism: number) => number): CostRange {
  const [least, most] = [ON_DRAWS.least, ON_DRAWS.most].map(({ optimism, factor }) => asked + factor * toGo(optimism));
  return { least, likely: asked + toGo(0), most };
}

/** A range as it is shown after `asked` answers: rounded outward to two digits, and cut to the `rows` that could be asked. */
export function shownRange(range: CostRange, asked: number, rows: number): CostRange | undefined {
  const unitOf = (count: number): number => 10 ** Math.max(0, Math.floor(Math.log10(count)) - 1);
  const rounded = (count: number, round: (value: number) => number): number =>
    Math.min(rows, round(count / unitOf(count)) * unitOf(count));
  const [least, most] = [Math.max(asked + 1, rounded(range.least, Math.floor)), rounded(range.most, Math.ceil)];
  // A run that has outlasted its range has none until its next check.
  if (!(Number.isFinite(range.most) && least <= most && most <= WIDEST * least)) return undefined;
  return { least, likely: Math.max(least, Math.min(most, Math.round(range.likely))), most };
}
