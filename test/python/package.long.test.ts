import { spawn, spawnSync } from 'node:child_process';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { installWheel, PACKAGE, PYTHON, tool } from '../../scripts/python-environment.mjs';
import { playSequence } from '../support/job-sequences.ts';
import { isAvailable } from '../support/requirement.ts';

const hasPython = isAvailable(PYTHON, 'no Python 3.10 or later is on the PATH');

test.runIf(hasPython)('the wheel builds, and its own tests pass where it is installed', { timeout: 900_000 }, () => {
  installWheel();
  const { status, stdout, stderr } = spawnSync(tool('python'), ['-m', 'pytest', '-q'], {
    cwd: PACKAGE,
    encoding: 'utf8',
  });
  expect(status, stdout + stderr).toBe(0);
});

/** Runs a job for each line of its input. The function's own code never changes, though its answers do. */
const DRIVER = `
import json, os, subprocess, sys
import fewlabel, pandas

def judge(row):
    line = json.dumps({name: str(cell) for name, cell in row.items()}, separators=(",", ":"))
    return subprocess.run(["sh", "judge.sh"], input=line, capture_output=True, text=True).stdout.strip()

for line in sys.stdin:
    folder, job, files, options = json.loads(line)
    os.chdir(folder)
    given = [pandas.read_csv(name) if name.endswith(".csv") else fewlabel.load(name) for name in files]
    out = options.pop("out") if job == "label" else None
    result = getattr(fewlabel, job)(*given, source=judge, **options)
    if out:
        result.table.to_csv(out, index=False)
    print(json.dumps(result.details), flush=True)
`;

// These need the wheel that the test above installs, which another file could find half installed.
test.runIf(hasPython).each([
  [1, { isNamed: true, hasKey: true }],
  [5, { isNamed: false, hasKey: false }],
])('every claim of sequence %i, by a user with %j, rests on what the function now says', async (seed, habits) => {
  const driver = spawn(tool('python'), ['-c', DRIVER]);
  onTestFinished(() => void driver.kill());
  const [lines, errors] = [createInterface(driver.stdout)[Symbol.asyncIterator](), driver.stderr.toArray()];
  const { faults, ranges, reuses } = await playSequence(seed, habits, async (request, folder) => {
    const { job, files, options, name, journal } = request;
    // To pass a journal is to vouch for the function, which only the user who names it does.
    const vouching = name && { source_name: name, journal };
    const out = job === 'ask' && { out: 'rule.json' };
    driver.stdin.write(`${JSON.stringify([folder, job, files, { ...options, ...out, ...vouching }])}\n`);
    const { value, done } = await lines.next();
    if (done) throw new Error((await errors).join(''));
    return JSON.parse(value);
  });
  expect(faults).toEqual([]);
  expect(ranges).toBeGreaterThan(3);
  expect(reuses > 0).toBe(habits.isNamed);
});
