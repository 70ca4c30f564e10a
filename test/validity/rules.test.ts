import { BAND_CASES, METRIC_CASES } from '../../bench/validity/cases.ts';
import { someOf, testCases } from '../support/validity.ts';

testCases(
  someOf([...METRIC_CASES, ...BAND_CASES], (name) => !/^ask(?: --abstain|, (?:accuracy|recall|false|f1))/.test(name)),
);
