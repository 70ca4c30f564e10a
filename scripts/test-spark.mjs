// Runs the export tests' cases, and the Python guide's model, in a local Spark.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { tsImport } from 'tsx/esm/api';

const { runWithSpark } = await tsImport('./local-spark.ts', import.meta.url);
const tests = fileURLToPath(new URL('../test/export', import.meta.url));
const input = execFileSync(process.execPath, ['--import', 'tsx', 'spark-cases.ts'], { cwd: tests, maxBuffer: 2 ** 28 });
const cwd = mkdtempSync(join(tmpdir(), 'fewlabel-spark-'));
const root = join(tests, '../..');
const runs = [
  runWithSpark([join(tests, 'spark_check.py')], { cwd, input, stdio: ['pipe', 1, 2] }),
  runWithSpark([join(root, 'test/python/spark_model.py')], { cwd, stdio: 'inherit' }, join(root, 'python')),
];
const { status, error } = runs.find((run) => run.status !== 0) ?? runs[0];
rmSync(cwd, { recursive: true, force: true });
if (error) throw error;
process.exitCode = status ?? 1;
