import { TABLE_CASES } from '../../bench/validity/table-cases.ts';
import { testCases } from '../support/validity.ts';

testCases(TABLE_CASES);
