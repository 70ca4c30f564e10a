import { MEASURE_CASES } from '../../bench/validity/measure-cases.ts';
import { testCases } from '../support/validity.ts';

testCases(MEASURE_CASES);
