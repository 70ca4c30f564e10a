import { spawn, spawnSync } from 'node:child_process';
import { Failure, option } from '../../base/messages.ts';
import { clipped, quoted, withEscapes } from '../../base/wording.ts';

/** Far more than any class name. A command that prints more has gone wrong. */
const MOST_OUTPUT = 64 * 1024;

/** Runs a shell command with the row as JSON on standard input. Gives the line that it prints, or undefined for none. */
export function askCommand(
  command: string,
  row: Record<string, unknown>,
  timeoutSeconds: number,
): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    // A process group of its own lets a time-out stop whatever the shell has started.
    const hasGroups = process.platform !== 'win32';
    // Python on Windows would print in the system's code page.
    const child = spawn(command, { shell: true, detached: hasGroups, env: { PYTHONUTF8: '1', ...process.env } });
    const output = { stdout: '', stderr: '' };

    function kill(): void {
      try {
        if (hasGroups) process.kill(-(child.pid as number), 'SIGKILL');
        else spawnSync('taskkill', ['/pid', String(child.pid), '/t', '/f']);
      } catch {
        // It has ended by itself.
      }
    }
    function settle(fault?: string): void {
      clearTimeout(timer);
      process.off('exit', kill);
      if (fault === undefined) {
        resolve(output.stdout.trim() || undefined);
        return;
      }
      kill();
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      const said = output.stderr.trim();
      reject(new Failure(`The command ${fault}${said ? `. It said:\n${clipped(said, 2000)}` : '.'}`));
    }

    const timer = setTimeout(
      () => settle(`gave no answer within ${timeoutSeconds} s (see ${option('timeout')})`),
      timeoutSeconds * 1000,
    );
    process.setMaxListeners(0).on('exit', kill);
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output.stdout += text;
      if (output.stdout.length > MOST_OUTPUT) settle('printed far more than a class');
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      output.stderr = (output.stderr + text).slice(-2000);
    });
    child.on('error', (error) => settle(`could not start (${error.message})`));
    child.on('close', (status, signal) => {
      if (status !== 0) settle(signal ? `was ended by ${signal}` : `failed with exit status ${status}`);
      else if (output.stdout.trim().includes('\n'))
        settle(`printed several lines, ${quoted(output.stdout.trim())}, and not one class`);
      else settle();
    });
    // ASCII reads the same in any of the code pages that a command on Windows may assume.
    const json = hasGroups ? JSON.stringify(row) : withEscapes(JSON.stringify(row), /[\u007f-\uffff]/g);
    // A command need not read its input.
    child.stdin.on('error', () => {}).end(`${json}\n`);
  });
}
