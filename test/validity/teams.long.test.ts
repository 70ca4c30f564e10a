import { TEAM_CASES } from '../../bench/validity/team-cases.ts';
import { testCases } from '../support/validity.ts';

testCases(TEAM_CASES);
