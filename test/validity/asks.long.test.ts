import { ASK_CASES } from '../../bench/validity/cases.ts';
import { testCases } from '../support/validity.ts';

testCases(ASK_CASES);
