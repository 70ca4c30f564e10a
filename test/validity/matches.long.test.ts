import { MATCH_CASES } from '../../bench/validity/match-cases.ts';
import { testCases } from '../support/validity.ts';

testCases(MATCH_CASES);
