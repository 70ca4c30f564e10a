import { dot, scaleRows, unit } from '../../../base/math/dense.ts';
import { randomStream } from '../../../base/math/random.ts';
import { leadingSpectrum } from '../../../base/math/svd.ts';
import type { Vectors } from '../../../data/dataset/vectors.ts';
import { MEANING } from '../settings.ts';

/** The basis projects an encoder's vectors on the principal components of the table's rows. */
export class MeaningBasis {
  readonly width: number;
  private readonly mean: Float64Array;
  /** One direction a row. */
  private readonly directions: Float64Array;
  private readonly known = new WeakMap<Float32Array, Float32Array>();

  constructor(
    readonly vectors: Vectors,
    groups: Int32Array,
  ) {
    const rows: Float64Array[] = [];
    for (let node = 0; node < groups.length && rows.length < MEANING.rows; node++) {
      const vector = vectors.ofGroup(groups[node]);
      if (vector) rows.push(unit(Float64Array.from(vector)));
    }
    const size = rows[0]?.length ?? 0;
    this.width = Math.min(size, MEANING.width);
    this.mean = new Float64Array(size).map((_, at) => rows.reduce((total, row) => total + row[at], 0) / rows.length);
    const columns = Array.from(this.mean, (mean, at) => Float64Array.from(rows, (row) => row[at] - mean));
    const covariance = new Float64Array(size * size);
    for (let i = 0; i < size; i++) {
      for (let j = 0; j <= i; j++) {
        covariance[i * size + j] = dot(columns[i], 0, columns[j], 0, rows.length);
        covariance[j * size + i] = covariance[i * size + j];
      }
    }
    const multiply = (dense: Float64Array, width: number): Float64Array => {
      const turned = transposed(dense, width);
      return dense.map((_, at) => dot(covariance, Math.floor(at / width) * size, turned, (at % width) * size, size));
    };
    const spectrum = leadingSpectrum(multiply, size, this.width, 1, randomStream('meaning'));
    const scales = spectrum.values.map((value) => value ** MEANING.emphasis);
    const variance = scales.reduce((total, scale, k) => total + (scale ** 2 * spectrum.values[k]) / rows.length, 0);
    const factor = Math.sqrt(MEANING.weight / variance) || 0;
    this.directions = scaleRows(
      transposed(spectrum.vectors, this.width),
      size,
      scales.map((scale) => factor * scale),
    );
  }

  /** Writes the entries from `to` on, where `entries` holds zeros. */
  write(vector: Float32Array | undefined, entries: Float64Array, to: number): void {
    if (vector === undefined) return;
    const projected = this.known.get(vector) ?? this.project(vector);
    this.known.set(vector, projected);
    entries.set(projected, to);
  }

  /** The weights on a vector of length 1, and last the intercept, that give the same logit as these weights on its entries. */
  unprojected(weights: Float64Array): Float64Array {
    const { mean, directions } = this;
    const original = new Float64Array(mean.length + 1);
    for (let k = 0, at = 0; k < weights.length; k++)
      for (let i = 0; i < mean.length; i++) original[i] += weights[k] * directions[at++];
    original[mean.length] = -dot(original, 0, mean, 0, mean.length);
    return original;
  }

  private project(vector: Float32Array): Float32Array {
    const { mean, directions, width } = this;
    const centred = unit(Float64Array.from(vector)).map((entry, at) => entry - mean[at]);
    return new Float32Array(width).map((_, k) => dot(directions, k * mean.length, centred, 0, mean.length));
  }
}

function transposed(matrix: Float64Array, width: number): Float64Array {
  const height = matrix.length / width;
  return matrix.map((_, at) => matrix[(at % height) * width + Math.floor(at / height)]);
}
