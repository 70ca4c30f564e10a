// Runs a function of one of the Python scripts beside this file, in an environment that has the peers' own packages.

import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE_FOLDER, ROOT } from '../support/folders.ts';

const [FOLDER, ENVIRONMENT] = [join(ROOT, 'bench/peers'), join(CACHE_FOLDER, 'python')];
const [REQUIREMENTS, INSTALLED] = [FOLDER, ENVIRONMENT].map((folder) => join(folder, 'requirements.txt'));
const PYTHON = join(ENVIRONMENT, 'bin/python');

export function install(...words: string[]): void {
  if (!existsSync(PYTHON)) execFileSync('python3', ['-m', 'venv', ENVIRONMENT]);
  execFileSync(PYTHON, ['-m', 'pip', 'install', '--quiet', ...words], { stdio: ['ignore', 2, 2] });
}

/** Threads slow a small problem down many times over, and joblib's idle workers keep a peer from ending for minutes. */
export const ONE_THREAD = { OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1', JOBLIB_MULTIPROCESSING: '0' };

/** `name` is a script and a function in it, with a dot between them. The request holds the function's arguments. */
export function runPeer<Result>(name: string, request: object, env: object = {}): Result {
  const wanted = readFileSync(REQUIREMENTS, 'utf8');
  if (!existsSync(INSTALLED) || readFileSync(INSTALLED, 'utf8') !== wanted) {
    install('--requirement', REQUIREMENTS);
    writeFileSync(INSTALLED, wanted);
  }
  const printed = execFileSync(PYTHON, ['-W', 'ignore', join(FOLDER, 'call.py'), name], {
    input: JSON.stringify(request),
    env: { ...process.env, PYTHONUTF8: '1', PYTHONHASHSEED: '0', ...env },
    encoding: 'utf8',
  });
  return JSON.parse(printed);
}

/** A peer's accuracy does not depend on fewlabel's code, so it is kept until its scripts, packages or data change. */
export function peerResult<Result>(name: string, request: object): Result {
  const hash = createHash('sha256').update(name).update(JSON.stringify(request));
  const used = ['requirements.txt', 'features.py', `${name.split('.')[0]}.py`];
  for (const file of used) hash.update(readFileSync(join(FOLDER, file)));
  const path = join(CACHE_FOLDER, 'results', `${hash.digest('hex')}.json`);
  if (!existsSync(path)) {
    const result = runPeer(name, request, ONE_THREAD);
    mkdirSync(join(CACHE_FOLDER, 'results'), { recursive: true });
    writeFileSync(path, JSON.stringify(result));
  }
  return JSON.parse(readFileSync(path, 'utf8'));
}
