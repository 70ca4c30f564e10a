import { randomStream } from '../../base/math/random.ts';
import { counted } from '../../base/wording.ts';
import { checkOutput } from '../../io/files/paths.ts';
import { openTable } from '../../io/table/open-table.ts';
import { openWriter, outputFormatOf, usedInWriting } from '../../io/table/output/open-writer.ts';
import type { ExtendedBatch } from '../../io/table/output/writer.ts';
import { sampled } from '../../io/table/sample.ts';
import { type Host, noteOnTable, type Report, writeTable } from './host.ts';
import type { JobOptions } from './schemas.ts';

export async function run(
  job: JobOptions<'sample'>,
  host: Host,
): Promise<Report<{ readonly out: string | undefined }>> {
  const { file, sample: size, seed = 0, out } = job;
  if (out !== undefined) checkOutput('out', out, { 'input table': file });
  outputFormatOf(out);
  const onProgress = (rows: number): void => host.progress(`Sampling: ${counted(rows, 'row')}`);
  const table = sampled(await openTable(file, [], job, usedInWriting(out)), {
    size,
    random: randomStream(seed, 'sample'),
    onProgress,
  });
  const writer = await openWriter(table, [], job);
  async function* batches(): AsyncGenerator<ExtendedBatch> {
    for await (const batch of table.batches) yield { batch, added: [] };
  }
  await writeTable(writer(batches()), out, host);
  noteOnTable(table, host);
  return { result: { out } };
}
