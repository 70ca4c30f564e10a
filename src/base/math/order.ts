/** The indices 0, 1, 2, … sorted by a 64-bit key in two halves. Equal keys keep their order. */
export function orderByKey(high: Int32Array, low: Int32Array): Int32Array {
  let order = new Int32Array(high.length).map((_, index) => index);
  let spare = new Int32Array(high.length);
  const starts = new Int32Array(2 ** 11 + 1);
  // A radix sort, 11 bits a pass.
  for (const half of [low, high]) {
    for (const shift of [0, 11, 22]) {
      starts.fill(0);
      for (let at = 0; at < half.length; at++) starts[((half[at] >>> shift) & 2047) + 1]++;
      for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
      for (let at = 0; at < order.length; at++) spare[starts[(half[order[at]] >>> shift) & 2047]++] = order[at];
      [order, spare] = [spare, order];
    }
  }
  return order;
}

/** The first index below `length` that passes a test which, once passed, stays passed; `length` if none does. */
export function firstWhere(length: number, passes: (index: number) => boolean): number {
  let low = 0;
  let high = length;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The first index whose item is at least `value`, in an ascending list; its length if there is none. */
export function firstAtLeast(ascending: ArrayLike<number>, value: number): number {
  return firstWhere(ascending.length, (index) => ascending[index] >= value);
}

export function countAtMost(ascending: ArrayLike<number>, edge: number): number {
  return firstWhere(ascending.length, (at) => ascending[at] > edge);
}
