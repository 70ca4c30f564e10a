import { TAG_CASES } from '../../bench/validity/tag-cases.ts';
import { testCases } from '../support/validity.ts';

testCases(TAG_CASES);
