import { dotsWithRows } from './dense.ts';
import type { Random } from './random.ts';

/** A matrix A, known by the product AᵀA·X with a dense X of `width` columns. */
type GramProduct = (dense: Float64Array, width: number) => Float64Array;

interface Spectrum {
  /** The squared singular values, greatest first; 0 past the rank of the matrix. */
  readonly values: Float64Array;
  /** The right singular vectors, as the columns of a dense matrix. */
  readonly vectors: Float64Array;
}

/** A direction this much weaker than the strongest is rounding error. */
const NEGLIGIBLE = 1e-13;

/** After more steps than this, a dominant direction would push the others below that. */
const STEPS_IN_ROUND = 3;

/**
 * The leading `width` singular vectors, by subspace iteration from a random start (Halko, Martinsson and Tropp). Rounds
 * after the first damp the weaker directions with a Chebyshev polynomial, which parts near-equal values much sooner.
 */
export function leadingSpectrum(
  multiply: GramProduct,
  columnCount: number,
  width: number,
  rounds: number,
  random: Random,
): Spectrum {
  let basis: Float64Array = new Float64Array(columnCount * width);
  for (let at = 0; at < basis.length; at++) basis[at] = random() - 0.5;
  for (let step = 0; step < STEPS_IN_ROUND; step++) basis = multiply(basis, width);
  for (let round = 1; round < rounds; round++) basis = filtered(multiply, orthonormalise(basis, width), width);
  basis = orthonormalise(basis, width);
  const { values, vectors } = symmetricEigen(symmetricProduct(basis, multiply(basis, width), width), width);
  return { values: values.map((value) => Math.max(value, 0)), vectors: combine(basis, vectors, width) };
}

/** The polynomial stays within ±1 up to the value of the weakest column. Each column is scaled back by its own growth. */
function filtered(multiply: GramProduct, basis: Float64Array, width: number): Float64Array {
  let product = multiply(basis, width);
  const weakest = Math.min(...columnDots(basis, product, width));
  // A basis that holds the whole range is exact already.
  if (!(weakest > 0)) return basis;
  for (let at = 0; at < product.length; at++) product[at] = (2 * product[at]) / weakest - basis[at];
  let [before, current] = [basis, product];
  for (let step = 1; step < STEPS_IN_ROUND; step++) {
    product = multiply(current, width);
    for (let at = 0; at < product.length; at++)
      product[at] = (4 * product[at]) / weakest - 2 * current[at] - before[at];
    [before, current] = [current, product];
  }
  const lengths = columnDots(current, current, width).map(Math.sqrt);
  for (let start = 0; start < current.length; start += width)
    for (let k = 0; k < width; k++) current[start + k] /= lengths[k];
  return current;
}

function columnDots(left: Float64Array, right: Float64Array, width: number): Float64Array {
  const dots = new Float64Array(width);
  for (let start = 0; start < left.length; start += width)
    for (let k = 0; k < width; k++) dots[k] += left[start + k] * right[start + k];
  return dots;
}

function orthonormalise(basis: Float64Array, width: number): Float64Array {
  const { values, vectors } = symmetricEigen(symmetricProduct(basis, basis, width), width);
  const scales = values.map((value) => (value > NEGLIGIBLE * values[0] ? 1 / Math.sqrt(value) : 0));
  const scaled = vectors.map((entry, at) => entry * scales[Math.floor(at / width)]);
  return combine(basis, scaled, width);
}

/** Column j of the result mixes the columns of `basis` by row j of `mixes`. */
function combine(basis: Float64Array, mixes: Float64Array, width: number): Float64Array {
  const result = new Float64Array(basis.length);
  for (let start = 0; start < basis.length; start += width)
    dotsWithRows(basis, start, mixes, width, width, result.subarray(start, start + width));
  return result;
}

/** Leftᵀ·right, where that is known to be symmetric. Four rows at a time save most of the writes. */
function symmetricProduct(left: Float64Array, right: Float64Array, width: number): Float64Array {
  const product = new Float64Array(width * width);
  let first = 0;
  for (; first + 3 * width < left.length; first += 4 * width) {
    const [second, third, fourth] = [first + width, first + 2 * width, first + 3 * width];
    for (let i = 0; i < width; i++) {
      const a = left[first + i];
      const b = left[second + i];
      const c = left[third + i];
      const d = left[fourth + i];
      for (let j = 0; j <= i; j++)
        product[i * width + j] +=
          a * right[first + j] + b * right[second + j] + c * right[third + j] + d * right[fourth + j];
    }
  }
  for (; first < left.length; first += width)
    for (let i = 0; i < width; i++)
      for (let j = 0; j <= i; j++) product[i * width + j] += left[first + i] * right[first + j];
  for (let i = 0; i < width; i++) for (let j = 0; j < i; j++) product[j * width + i] = product[i * width + j];
  return product;
}

/** Jacobi's method, which overwrites the matrix. The eigenvectors are rows, greatest eigenvalue first. */
function symmetricEigen(matrix: Float64Array, size: number): { values: Float64Array; vectors: Float64Array } {
  const rows = new Float64Array(size * size);
  for (let i = 0; i < size; i++) rows[i * size + i] = 1;
  for (let sweep = 0, changed = true; changed && sweep < 30; sweep++) {
    changed = false;
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) {
        const [first, second, shared] = [matrix[p * size + p], matrix[q * size + q], matrix[p * size + q]];
        if (Math.abs(shared) <= 1e-10 * Math.sqrt(Math.abs(first * second))) continue;
        changed = true;
        const angle = Math.atan((2 * shared) / (second - first)) / 2;
        rotate(matrix, p * size, q * size, 1, size, angle);
        rotate(matrix, p, q, size, size, angle);
        rotate(rows, p * size, q * size, 1, size, angle);
      }
    }
  }
  const order = Array.from({ length: size }, (_, i) => i).sort((i, j) => matrix[j * size + j] - matrix[i * size + i]);
  return {
    values: Float64Array.from(order, (i) => matrix[i * size + i]),
    vectors: rows.map((_, at) => rows[order[Math.floor(at / size)] * size + (at % size)]),
  };
}

function rotate(matrix: Float64Array, p: number, q: number, stride: number, count: number, angle: number): void {
  const cosine = Math.cos(angle);
  const sine = Math.sin(angle);
  for (let at = 0; at < count * stride; at += stride) {
    const first = matrix[p + at];
    matrix[p + at] = cosine * first - sine * matrix[q + at];
    matrix[q + at] = sine * first + cosine * matrix[q + at];
  }
}
