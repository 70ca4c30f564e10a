import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { installWheel, PACKAGE, PYTHON, tool } from '../../scripts/python-environment.mjs';
import { isAvailable } from '../support/requirement.ts';

test.runIf(isAvailable(PYTHON, 'no Python 3.10 or later is on the PATH'))(
  'the wheel builds, and its own tests pass where it is installed',
  { timeout: 900_000 },
  () => {
    installWheel();
    const { status, stdout, stderr } = spawnSync(tool('python'), ['-m', 'pytest', '-q'], {
      cwd: PACKAGE,
      encoding: 'utf8',
    });
    expect(status, stdout + stderr).toBe(0);
  },
);
