import { JOB_CASES } from '../../bench/validity/job-cases.ts';
import { someOf, testCases } from '../support/validity.ts';

// These faults give a false certificate nearly every time, so a few runs show them, and each run starts many processes.
testCases(
  someOf(JOB_CASES, (name) => !name.includes('nine rows in ten')),
  20,
);
