import { counted } from '../common/wording.ts';
import { checkOutput } from '../files/paths.ts';
import { randomStream } from '../math/random.ts';
import { openTable } from '../table/open-table.ts';
import { sampled } from '../table/sample.ts';
import { outputFormatOf, writerFor } from '../table/write-table.ts';
import { type Host, noteOnTable, type Report, writeTable } from './host.ts';
import type { JobOptions } from './schemas.ts';

export async function run(
  job: JobOptions<'sample'>,
  host: Host,
): Promise<Report<{ readonly out: string | undefined }>> {
  const { file, sample: size, seed = 0, out } = job;
  if (out !== undefined) checkOutput('out', out, { 'input table': file });
  const format = outputFormatOf(out);
  const onProgress = (rows: number): void => host.progress(`Sampling: ${counted(rows, 'row')}`);
  const table = sampled(await openTable(file, [], job), { size, random: randomStream(seed, 'sample'), onProgress });
  const writer = writerFor(table, format, [], job);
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
  await writeTable(text(), out, host);
  noteOnTable(table, host);
  return { result: { out } };
}
