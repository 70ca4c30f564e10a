import { defineConfig } from 'vitest/config';

/** These simulate many runs, drive a browser or another engine, or start many processes. A new file is quick unless it is listed. */
const SLOW = [
  'test/{benchmarks,docs}.test.ts',
  'test/audit/{audit,keeping,measures,subject}.test.ts',
  'test/cli/{journal,main-job,models,passwords,signals,suggested-commands,upkeep}.test.ts',
  'test/export/*.test.ts',
  'test/guesses/*.test.ts',
  'test/interview/{label,situations}.test.ts',
  'test/jobs/{awkward-tables,disclosures,report,run-job,running-again,verify}.test.ts',
  'test/matching/{hand-over,job}.test.ts',
  'test/sources/*.test.ts',
  'test/table/{databases,drivers,every-pair,peoples-files,postgres-tls,writing}.test.ts',
  'test/team/room.test.ts',
  'test/theory/*.test.ts',
  'test/tokens/{graph,model,names,numbers}.test.ts',
  'test/validity/{audits,measures,ranges}.test.ts',
  'test/web/*.test.ts',
];

/** `npm test` runs every project but that of these files, and `npm run test:long` runs only that one. */
const LONG = ['test/**/*.long.test.ts'];

const MOCKING = ['test/validity/delta.test.ts'];

export default defineConfig({
  test: {
    setupFiles: ['test/support/setup.ts'],
    testTimeout: 120_000,
    // Many tests wait on a server or a browser, so it takes more workers than cores to keep those busy.
    maxWorkers: 4,
    // The cores are busy already, so more threads for compiling and collecting garbage only add work.
    execArgv: ['--v8-pool-size=1'],
    env: { NODE_OPTIONS: '--v8-pool-size=1' },
    projects: [
      { extends: true, test: { name: 'quick, mocking', include: MOCKING } },
      // The other files mock no module, so a worker keeps the source loaded and compiled from one to the next.
      {
        extends: true,
        test: {
          name: 'quick',
          include: ['test/**/*.test.ts'],
          exclude: [...SLOW, ...LONG, ...MOCKING],
          isolate: false,
        },
      },
      { extends: true, test: { name: 'slow', include: SLOW, exclude: LONG, isolate: false } },
      { extends: true, test: { name: 'long', include: LONG, isolate: false, testTimeout: 300_000 } },
    ],
  },
});
