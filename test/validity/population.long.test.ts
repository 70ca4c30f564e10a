import { POPULATION_CASES } from '../../bench/validity/population-cases.ts';
import { testCases } from '../support/validity.ts';

testCases(POPULATION_CASES);
