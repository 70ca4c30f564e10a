// How long an exported 200-token rule takes to label a CSV file with a `text` column, in DuckDB and in Spark.
// usage: npm run bench:export -- FILE
import { writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DuckDBInstance, version } from '@duckdb/node-api';
import { runWithSpark } from '../scripts/local-spark.ts';
import { predict } from '../src/api/predict.ts';
import { exportRule } from '../src/rule/export/export-rule.ts';
import { type TokenRule, tokenRule } from '../src/rule/rule.ts';
import { splitWords } from '../src/rule/tokeniser.ts';
import { median, scratchFolder } from './command.ts';

const RUNS = 3;
const SAMPLED_ROWS = 5000;

/** The commonest tokens make the most matches, and so the slowest rule of its size. */
function commonestTokens(texts: readonly string[]): TokenRule {
  const sentences = texts.map(splitWords);
  const commonest = (tokens: string[], count: number): string[] => {
    const counts = new Map<string, number>();
    for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
    return Array.from(counts)
      .sort((a, b) => b[1] - a[1])
      .slice(0, count)
      .map(([token]) => token);
  };
  const phrases = sentences.flatMap((words) => words.slice(1).map((word, at) => `${words[at]} ${word}`));
  const spelt = [...commonest(sentences.flat(), 158), ...commonest(phrases, 40)].map((text) => ({ text }));
  const tokens = [...spelt, { digits: 2 }, { digits: 4 }].map((token, at) => ({ ...token, points: 1 + (at % 9) }));
  const classes = ['even', 'odd'].map((name, owner) => ({
    name,
    start: 0,
    tokens: tokens.filter((_, at) => at % 2 === owner),
  }));
  return tokenRule({ text: ['text'], categories: [] }, 'sum', classes);
}

function report(engine: string, seconds: readonly number[], even: number): void {
  if (even !== expectedEven) throw new Error(`${engine} called ${even} rows even, and the library ${expectedEven}.`);
  const runs = seconds.map((run) => run.toFixed(1)).join(', ');
  console.log(`${engine}: ${median(seconds).toFixed(1)} s (${runs}); load average ${loadavg()[0].toFixed(1)}`);
}

if (process.argv[2] === undefined) throw new Error('Name a CSV file with a column "text".');
const file = resolve(process.argv[2]);
const folder = scratchFolder();
const duckdb = await (await DuckDBInstance.create()).connect();
await duckdb.run('CREATE TABLE loaded AS FROM read_csv($1, all_varchar = true)', [file]);
await duckdb.run('COPY loaded TO $1', [join(folder, 'data.parquet')]);
await duckdb.run(`CREATE VIEW data AS FROM '${join(folder, 'data.parquet').replaceAll("'", "''")}'`);
const texts = (await duckdb.runAndReadAll("SELECT coalesce(text, '') FROM data")).getColumns()[0].map(String);
const rule = commonestTokens(texts.slice(0, SAMPLED_ROWS));
const expectedEven = texts.filter((text) => predict(rule, { text }) === 'even').length;
console.log(`${texts.length} rows, ${availableParallelism()} cores of ${cpus()[0].model}`);

const out = join(folder, 'duckdb.parquet');
const seconds: number[] = [];
for (let run = 0; run < RUNS; run++) {
  const start = performance.now();
  await duckdb.run(`COPY (${exportRule(rule, { to: 'duckdb' })}) TO $1`, [out]);
  seconds.push((performance.now() - start) / 1000);
}
const counted = await duckdb.runAndReadAll("SELECT count(*) FROM read_parquet($1) WHERE prediction = 'even'", [out]);
report(`DuckDB ${version()}`, seconds, Number(counted.getRows()[0][0]));

writeFileSync(join(folder, 'rule.sql'), exportRule(rule, { to: 'spark' }));
const script = fileURLToPath(new URL('export_spark.py', import.meta.url));
const { status, stdout, stderr } = runWithSpark([script, String(RUNS)], { cwd: folder });
if (status !== 0) throw new Error(`Spark failed: ${stderr}`);
const spark = JSON.parse(String(stdout));
report(`Spark ${spark.version}`, spark.seconds, spark.even);
