// Writes the vectors of each task's rows for encoder_peers.py, as 32-bit floats.

import { writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { textToEncode } from '../src/data/dataset/vectors.ts';
import { openEncoder } from '../src/io/services/encoders/encoder.ts';
import { readTask } from './labels/tasks.ts';

const [model, folder, ...tasks] = process.argv.slice(2);
if (tasks.length === 0) {
  console.error('Usage: npm run bench:vectors -- MODEL OUT_DIR TASK.csv…');
  process.exit(2);
}

const { embed } = await openEncoder(model);
for (const path of tasks) {
  const started = performance.now();
  const vectors = await embed(readTask(path).cells.map((cells) => textToEncode(cells) || '.'));
  const bytes = Buffer.concat(vectors.map((vector) => new Uint8Array(Float32Array.from(vector).buffer)));
  writeFileSync(join(folder, `${basename(path, '.csv')}.f32`), bytes);
  console.log(`${basename(path)}: ${vectors.length} rows in ${((performance.now() - started) / 1000).toFixed(0)} s`);
}
