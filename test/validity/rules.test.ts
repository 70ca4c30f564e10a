import { BAND_CASES, METRIC_CASES } from '../../bench/validity/cases.ts';
import { testCases } from '../support/validity.ts';

testCases([...METRIC_CASES, ...BAND_CASES]);
