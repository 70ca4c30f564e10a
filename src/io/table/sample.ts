import { type Random, shuffle } from '../../base/math/random.ts';
import { Reservoir } from '../../base/math/reservoir.ts';
import { counted, wholeNumber } from '../../base/wording.ts';
import type { CellType } from './cell-types.ts';
import { type Batch, ROWS_PER_BATCH, type Table } from './table.ts';

interface Kept {
  readonly number: number;
  /** As JSON, since a slice of a chunk would keep the whole chunk in memory. */
  readonly cells: string;
  readonly json: string | undefined;
  readonly exact: string | undefined;
  readonly types: readonly (CellType | undefined)[] | undefined;
}

export interface Sampling {
  readonly size: number;
  readonly random: Random;
  /** Rows that get the places first, such as the few that have a label. */
  isPrecious?(cells: readonly string[]): boolean;
  onProgress?(rows: number): void;
}

/** A uniform sample of a table, in its order, taken in one pass. */
export function sampled(table: Table, { size, random, isPrecious, onProgress }: Sampling): Table {
  async function* batches(): AsyncGenerator<Batch> {
    const [precious, others] = [new Reservoir<Kept>(size, random), new Reservoir<Kept>(size, random)];
    let count = 0;
    for await (const { rows, jsonOf, exactOf, typeOf } of table.batches) {
      rows.forEach((cells, index) => {
        count++;
        (isPrecious?.(cells) ? precious : others).offer(() => ({
          number: count,
          cells: JSON.stringify(cells),
          json: jsonOf && JSON.stringify(jsonOf(index)),
          exact: exactOf && JSON.stringify(exactOf(index)),
          types: typeOf && cells.map((_, position) => typeOf(index, position)),
        }));
      });
      onProgress?.(count);
    }
    const kept = [...precious.kept, ...shuffle(others.kept, random)].slice(0, size).sort((a, b) => a.number - b.number);
    if (kept.length < count)
      table.notes.say(
        `Took a sample of ${wholeNumber(kept.length)} of the ${counted(count, 'row')}. Row numbers and counts are the sample's.`,
      );
    for (let start = 0; start < kept.length; start += ROWS_PER_BATCH)
      yield batchOf(kept.slice(start, start + ROWS_PER_BATCH));
  }
  return { ...table, batches: batches() };
}

function batchOf(kept: readonly Kept[]): Batch {
  return {
    rows: kept.map(({ cells }) => JSON.parse(cells)),
    origins: kept.map(({ number }) => number - 1),
    typeOf: kept[0]?.types && ((index, position) => kept[index].types?.[position]),
    exactOf: kept.some(({ exact }) => exact)
      ? (index) => JSON.parse(kept[index].exact ?? kept[index].cells)
      : undefined,
    placeOf: (index) => `data row ${kept[index].number}`,
    jsonOf: kept[0]?.json === undefined ? undefined : (index) => JSON.parse(kept[index].json as string),
  };
}
