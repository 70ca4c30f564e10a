import { RANGE_CASES } from '../../bench/validity/measure-cases.ts';
import { testCases } from '../support/validity.ts';

// A range can miss on either side but counts once, so twice δ gives less than twice the misses, and takes more runs to show.
testCases(RANGE_CASES, 200);
