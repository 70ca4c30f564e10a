import { spawn, spawnSync } from 'node:child_process';
import { expect, onTestFinished, vi } from 'vitest';
import { CLI } from './workspace.ts';

// util-linux's `script` lends the command a real terminal.
export const hasScript = /util-linux/.test(spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '');

export function atTerminal(folder, command) {
  const child = spawn('script', ['-qec', `"${process.execPath}" "${CLI}" ${command}`, '/dev/null'], { cwd: folder });
  onTestFinished(() => void child.kill());
  let screen = '';
  child.stdout.on('data', (text) => {
    screen += text;
  });
  const ended = new Promise((resolve) => child.on('close', resolve));
  const press = async (keys, expected) => {
    const from = keys === '' ? 0 : screen.length;
    child.stdin.write(keys);
    await vi.waitFor(() => expect(screen.slice(from)).toContain(expected), { timeout: 30_000 });
  };
  return { press, ended, screen: () => screen };
}
