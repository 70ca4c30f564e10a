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

/** Writes the dot products of a stretch with the first `count` rows of a matrix. Four rows at a time share their reads. */
export function dotsWithRows(
  stretch: Float64Array,
  from: number,
  matrix: Float64Array,
  width: number,
  count: number,
  products: Float64Array,
): void {
  let row = 0;
  for (; row + 3 < count; row += 4) {
    let a = 0;
    let b = 0;
    let c = 0;
    let d = 0;
    for (let i = 0, at = row * width; i < width; i++, at++) {
      const entry = stretch[from + i];
      a += entry * matrix[at];
      b += entry * matrix[at + width];
      c += entry * matrix[at + 2 * width];
      d += entry * matrix[at + 3 * width];
    }
    products[row] = a;
    products[row + 1] = b;
    products[row + 2] = c;
    products[row + 3] = d;
  }
  for (; row < count; row++) products[row] = dot(stretch, from, matrix, row * width, width);
}

/** Adds a multiple of one stretch of `length` numbers to another. */
export function addScaled(
  target: Float64Array,
  to: number,
  source: Float64Array,
  from: number,
  length: number,
  factor: number,
): void {
  for (let at = 0; at < length; at++) target[to + at] += factor * source[from + at];
}

/** A copy with length 1, unless it has none. */
export function unit(vector: Float64Array): Float64Array {
  const length = Math.sqrt(dot(vector, 0, vector, 0, vector.length)) || 1;
  return vector.map((entry) => entry / length);
}

/** The matrix of some rows, in the order given. */
export function pickDenseRows(matrix: Float64Array, width: number, rows: readonly number[]): Float64Array {
  const picked = new Float64Array(rows.length * width);
  for (let at = 0, to = 0; at < rows.length; at++)
    for (let from = rows[at] * width; to < (at + 1) * width; ) picked[to++] = matrix[from++];
  return picked;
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
      matrix[at] = matrix[at] - top === 0 ? 1 : Math.exp(matrix[at] - top);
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
