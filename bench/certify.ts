// What certificates cost, and what they buy on real tables.
import { join } from 'node:path';
import { ask, audit, predict } from '../src/index.ts';
import { median } from './command.ts';
import { readTask } from './labels/tasks.ts';
import { RULE } from './validity/tables.ts';

const [folder] = process.argv.slice(2);
if (folder === undefined) {
  console.error('Usage: npm run bench:certify -- DIR');
  process.exit(2);
}

function rowsOf(path: string): Record<string, string>[] {
  const { columns, cells, labels } = readTask(join(folder, path));
  return cells.map(([cell], row) => ({ [columns[0]]: cell, label: labels[row] }));
}

const seeds = (count: number): number[] => [...Array(count).keys()];
const large = seeds(50_000).map((id) => ({ id, score: 1 }));

for (const accuracy of [0.9, 0.95, 0.99]) {
  console.log(
    `A flawless rule at ${accuracy}: ${(await audit(RULE, large, { accuracy }, () => 'yes')).labelsUsed} labels`,
  );
}

let passes = 0;
for (const seed of seeds(200)) {
  const { certificate } = await audit(RULE, large, { accuracy: 0.95, budget: 500, seed }, ({ id }) =>
    id % 50 === 0 ? 'no' : 'yes',
  );
  if (certificate.verdict === 'met') passes++;
}
console.log(`A 98% rule at 0.95: certified within 500 labels in ${passes} of 200 runs`);

for (const name of ['dblp_acm_match', 'occupancy_light', 'gpt4_mmlu_confidence']) {
  const rows = rowsOf(`scores/${name}.csv`);
  const positives = rows.filter(({ label }) => label === '1');
  const recalls: number[] = [];
  for (const seed of seeds(20)) {
    const options = { score: 'score', positive: '1', precision: 0.9, confidence: 0.9, budget: 400, seed };
    const { rule, certificate } = await ask(rows, options, ({ label }) => label);
    recalls.push(
      certificate?.verdict === 'met'
        ? positives.filter((row) => predict(rule, row) === '1').length / positives.length
        : 0,
    );
  }
  const mean = recalls.reduce((a, b) => a + b) / recalls.length;
  console.log(
    `${name}: mean recall ${mean.toFixed(3)} at precision 0.9; ${recalls.filter(Boolean).length} of 20 certified`,
  );
}

for (const name of ['sms_spam', 'clinc_banking']) {
  const rows = rowsOf(`tokens/${name}.csv`);
  const costs: number[] = [];
  for (const seed of seeds(20)) {
    const options = { text: 'text', accuracy: 0.95, budget: 2000, seed };
    const { labelsUsed, certificate } = await ask(rows, options, ({ label }) => label);
    costs.push(certificate?.verdict === 'met' ? labelsUsed : Infinity);
  }
  console.log(
    `${name}: accuracy 0.95 certified after a median of ${median(costs)} labels (most: ${Math.max(...costs)})`,
  );
}
