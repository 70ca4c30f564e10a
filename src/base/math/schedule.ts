/** When a fit is made anew. One more answer changes a fit less the more there are, so the waits grow with their count. */
export interface Schedule {
  /** The count of answers at the first fit. */
  readonly first: number;
  /** The next fit waits until the answers have grown by this factor, and by at least `leastWait`. */
  readonly growth: number;
  readonly leastWait: number;
}

/** The counts of answers at the last fit and at the next. Both are `first` before that. */
export function refitsAround(answers: number, { first, growth, leastWait }: Schedule): [last: number, next: number] {
  let [last, next] = [first, first];
  while (next <= answers) [last, next] = [next, Math.max(next + leastWait, Math.round(next * growth))];
  return [last, next];
}
