// Keeps an environment in python/.venv for the Python package's tests and checks. Run by itself, it lints the package.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PACKAGE = fileURLToPath(new URL('../python', import.meta.url));
const ENVIRONMENT = join(PACKAGE, '.venv');

export const tool = (name, environment = ENVIRONMENT) =>
  join(environment, process.platform === 'win32' ? `Scripts/${name}.exe` : `bin/${name}`);

/** It is undefined if there is no Python that is new enough. */
export const PYTHON = ['python3', 'python'].find(
  (name) => spawnSync(name, ['-c', 'import ensurepip, sys; sys.exit(sys.version_info < (3, 10))']).status === 0,
);

const run = (command, ...words) => execFileSync(command, words, { cwd: PACKAGE, encoding: 'utf8', stdio: 'pipe' });

function createEnvironment() {
  if (existsSync(tool('uv'))) return;
  run(PYTHON, '-m', 'venv', ENVIRONMENT);
  run(tool('pip'), 'install', 'uv');
}

/** uv does the installing, in a fraction of pip's time. */
export function install(...words) {
  createEnvironment();
  run(tool('uv'), 'pip', 'install', '--python', tool('python'), ...words);
}

/** Builds the wheel as a user would, and installs it. */
export function installWheel() {
  createEnvironment();
  const folder = mkdtempSync(join(tmpdir(), 'fewlabel-wheel-'));
  try {
    run(tool('pip'), 'wheel', '--no-deps', '--wheel-dir', folder, '.');
    const wheel = `${join(folder, readdirSync(folder)[0])}[test]`;
    install('--reinstall-package', 'fewlabel', wheel);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (!existsSync(tool('mypy'))) installWheel();
  const linted = ['--config', 'pyproject.toml', '.', '../bench/peers'];
  for (const [name, ...words] of [['ruff', 'check', ...linted], ['ruff', 'format', '--check', ...linted], ['mypy']])
    process.exitCode ||= spawnSync(tool(name), words, { cwd: PACKAGE, stdio: 'inherit' }).status ?? 1;
}
