import { dot } from './dense.ts';

/** Factors a symmetric positive definite matrix, in place, and gives a function that solves equations with it, in place. */
export function choleskySolver(matrix: Float64Array, size: number): (values: Float64Array) => void {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const rest = matrix[i * size + j] - dot(matrix, i * size, matrix, j * size, j);
      matrix[i * size + j] = i === j ? Math.sqrt(rest) : rest / matrix[j * size + j];
    }
  }
  return (values) => {
    for (let i = 0; i < size; i++) values[i] = (values[i] - dot(matrix, i * size, values, 0, i)) / matrix[i * size + i];
    for (let i = size - 1; i >= 0; i--) {
      values[i] /= matrix[i * size + i];
      for (let j = 0; j < i; j++) values[j] -= matrix[i * size + j] * values[i];
    }
  };
}
