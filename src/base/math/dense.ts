// Dense matrices are flat arrays, row by row; `width` is the number of columns.

/** The dot product of two stretches of `length` numbers. */
export function dot(left: Float64Array, from: number, right: Float64Array, to: number, length: number): number {
  let even = 0;
  let odd = 0;
  let at = 0;
  for (; at + 1 < length; at += 2) {
    even += left[from + at] * right[to + at];
    odd += left[from + at + 1] * right[to + at + 1];
  }
  return at < length ? even + odd + left[from + at] * right[to + at] : even + odd;
}

/** A copy with length 1, unless it has none. */
export function unit(vector: Float64Array): Float64Array {
  const length = Math.sqrt(dot(vector, 0, vector, 0, vector.length)) || 1;
  return vector.map((entry) => entry / length);
}

/** Multiplies each row by its factor, in place. */
export function scaleRows(matrix: Float64Array, width: number, factors: Float64Array): Float64Array {
  for (let row = 0; row < factors.length; row++) {
    const factor = factors[row];
    for (let at = row * width; at < (row + 1) * width; at++) matrix[at] *= factor;
  }
  return matrix;
}

/** Turns each row of logits into probabilities, in place. */
export function softmaxRows(matrix: Float64Array, width: number): Float64Array {
  for (let start = 0; start < matrix.length; start += width) {
    let top = -Infinity;
    for (let at = start; at < start + width; at++) if (matrix[at] > top) top = matrix[at];
    let total = 0;
    for (let at = start; at < start + width; at++) {
      matrix[at] = Math.exp(matrix[at] - top);
      total += matrix[at];
    }
    for (let at = start; at < start + width; at++) matrix[at] /= total;
  }
  return matrix;
}

export function sum(values: ArrayLike<number>): number {
  let total = 0;
  for (let at = 0; at < values.length; at++) total += values[at];
  return total;
}

/** The index of the first greatest value. */
export function argMax(values: ArrayLike<number>): number {
  let best = 0;
  for (let at = 1; at < values.length; at++) if (values[at] > values[best]) best = at;
  return best;
}
