import { checkWholeNumber } from '../api/options.ts';
import { counted } from '../common/wording.ts';
import { randomStream } from '../math/random.ts';
import { openTable } from '../table/open-table.ts';
import { sampled } from '../table/sample.ts';
import type { ReadOptions } from '../table/table.ts';
import { outputFormatOf, writerFor } from '../table/write-table.ts';
import { showProgress, tell } from './output.ts';
import { checkOutput } from './paths.ts';
import { writeTable } from './table-output.ts';

export async function sample(
  file: string,
  flags: ReadOptions & { sample: number; seed?: number; out?: string },
): Promise<void> {
  const { sample: size, seed = 0, out } = flags;
  checkWholeNumber('sample', size, 1);
  checkWholeNumber('seed', seed, 0);
  if (out !== undefined) checkOutput('--out', out, { 'input table': file });
  const format = outputFormatOf(out);
  const onProgress = (rows: number): void => showProgress(`Sampling: ${counted(rows, 'row')}`);
  const table = sampled(await openTable(file, [], flags), { size, random: randomStream(seed, 'sample'), onProgress });
  const writer = writerFor(table, format, [], flags);
  async function* text(): AsyncGenerator<string> {
    for await (const { rows, jsonOf } of table.batches) {
      yield writer.header;
      for (let start = 0; start < rows.length; start += 1000) {
        yield rows
          .slice(start, start + 1000)
          .map((cells, at) => writer.line(cells, [], jsonOf?.(start + at)))
          .join('');
      }
    }
  }
  await writeTable(text(), out);
  for (const sentence of table.notes.sentences) tell(sentence);
}
