import { PROVOCATIONS, RETRY_CASE } from '../../bench/validity/cases.ts';
import { testCases } from '../support/validity.ts';

testCases([...PROVOCATIONS, RETRY_CASE]);
