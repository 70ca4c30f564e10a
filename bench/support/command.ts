import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PAGE_ADDRESS } from '../browser.ts';
import { ROOT } from './folders.ts';

export const CLI = join(ROOT, 'dist/cli.js');

/** A suite that runs the command line builds it first, so that it never measures older code. */
export function build(): void {
  execFileSync('npm', ['run', 'build'], { cwd: ROOT });
}

const REPORT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error("peak",process.resourceUsage().maxRSS))';

export interface Timed {
  readonly seconds: number;
  readonly peakMiB: number;
}

/** Runs the built command line, and measures its wall time and peak memory. */
export function timed(folder: string, command: string): Timed {
  const start = performance.now();
  const words = command.split(' ');
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_PEAK, CLI, ...words], {
    cwd: folder,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (status !== 0) throw new Error(`fewlabel ${words.join(' ')} exited with ${status}: ${stderr}`);
  return {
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

/** Starts a job on the page, and waits until it has printed so many addresses. */
export function served(
  folder: string,
  command: string,
  count: number,
): Promise<{ server: ChildProcess; addresses: string[] }> {
  const server = spawn(process.execPath, [CLI, ...command.split(' '), '--web'], { cwd: folder });
  let printed = '';
  return new Promise((resolve, reject) => {
    server.on('exit', () => reject(new Error(`fewlabel ${command} stopped: ${printed}`)));
    server.stderr.on('data', (text) => {
      printed += text;
      const addresses = printed.match(new RegExp(PAGE_ADDRESS, 'g')) ?? [];
      if (addresses.length >= count) resolve({ server, addresses });
    });
  });
}
