import { TABLE_CASES } from '../../bench/validity/table-cases.ts';
import { someOf, testCases } from '../support/validity.ts';

testCases(someOf(TABLE_CASES, (name) => /^label, accuracy: concurrent/.test(name)));
