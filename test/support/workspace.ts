import { spawn, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Papa from 'papaparse';
import { onTestFinished } from 'vitest';
import { runWarm, runWarmAsync } from './warm-command.ts';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist/cli.js');

export const parseCsv = (text, delimiter = ',') =>
  Papa.parse(text, { header: true, skipEmptyLines: true, delimiter }).data;

/** Two runs differ in the times of their records, and should in nothing else. */
export const untimed = (journal) => journal.replace(/,"time":"[^"]*"/g, '');

const argumentsOf = (command) => (Array.isArray(command) ? command : command.split(' '));

/** A scratch folder for one test, holding `files`: text, bytes, rows (written as CSV) or JSON. */
export function workspace(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'fewlabel-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const read = (name) => readFileSync(path(name), 'utf8');
  const write = (name, content) => {
    const isRaw = typeof content === 'string' || content instanceof Uint8Array;
    writeFileSync(
      path(name),
      isRaw ? content : Array.isArray(content) ? Papa.unparse(content) : JSON.stringify(content),
    );
  };
  /** Options are those of a process, so a command that has any gets one. */
  const run = (command, options) =>
    options === undefined
      ? runWarm(argumentsOf(command), folder)
      : spawnSync(process.execPath, [CLI, ...argumentsOf(command)], {
          cwd: folder,
          encoding: 'utf8',
          maxBuffer: 2 ** 28,
          ...options,
        });
  const succeed = (command, options) => {
    const result = run(command, options);
    if (result.status !== 0) throw new Error(`fewlabel exited with ${result.status}: ${result.stderr}`);
    return result;
  };
  /** Runs without blocking, for tests that serve or kill the command meanwhile. */
  const start = (command, options = {}) => {
    const child = spawn(process.execPath, [CLI, ...argumentsOf(command)], { cwd: folder, ...options });
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    const ended = new Promise((resolve) => child.on('close', (status) => resolve({ status, ...output })));
    return { child, output, ended };
  };
  /** The complete lines of a journal. */
  const records = (name = 'rule.labels.jsonl') =>
    existsSync(path(name))
      ? read(name)
          .split('\n')
          .slice(0, -1)
          .map((line) => JSON.parse(line))
      : [];
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    folder,
    path,
    read,
    write,
    run,
    succeed,
    start,
    finish: (command, env) => runWarmAsync(argumentsOf(command), folder, env),
    records,
    answers: (name) => records(name).filter(({ type }) => type === 'answer'),
    json: (command) => JSON.parse(succeed([...argumentsOf(command), '--json']).stdout),
  };
}
