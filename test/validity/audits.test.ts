import { AUDIT_CASES } from '../../bench/validity/cases.ts';
import { testCases } from '../support/validity.ts';

testCases(AUDIT_CASES);
