import { JOB_CASES } from '../../bench/validity/job-cases.ts';
import { testCases } from '../support/validity.ts';

// These faults give a false certificate nearly every time, so a few runs show them, and each run starts many processes.
testCases(JOB_CASES, 20);
