import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));

const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

export interface Timed {
  readonly stdout: string;
  readonly seconds: number;
  readonly peakMiB: number;
}

/** Runs the built command line, and measures its wall time and peak memory. */
export function timed(folder: string, command: string | readonly string[]): Timed {
  const start = performance.now();
  const words = typeof command === 'string' ? command.split(' ') : command;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['--import', REPORT_PEAK, CLI, ...words], {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(`fewlabel ${words.join(' ')} exited with ${status}: ${stderr}`);
  return {
    stdout,
    seconds: (performance.now() - start) / 1000,
    peakMiB: Math.round(Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024),
  };
}

/** A folder that is removed when the benchmark ends. */
export function scratchFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'fewlabel-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
