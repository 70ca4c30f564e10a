// The share of runs that end in a false certificate, on tables that just miss their targets.

import { mean, percent, whole } from '../support/figures.ts';
import { inTurn, type Suite } from '../support/suite.ts';
import { ASK_CASES, AUDIT_CASES, falseCount, PROVOCATIONS, RETRY_CASE } from '../validity/cases.ts';
import { JOB_CASES } from '../validity/job-cases.ts';
import { MATCH_CASES } from '../validity/match-cases.ts';
import { MEASURE_CASES, RANGE_CASES } from '../validity/measure-cases.ts';
import { TABLE_CASES } from '../validity/table-cases.ts';
import { TAG_CASES } from '../validity/tag-cases.ts';
import { TEAM_CASES } from '../validity/team-cases.ts';

const CONFIDENCE = 0.95;

/** The slower a group's cases are, the fewer runs it has. */
const GROUPS = [
  { name: 'Audits', cases: AUDIT_CASES, runs: 500 },
  { name: 'Ranges, F1, counts and comparisons', cases: [...MEASURE_CASES, ...RANGE_CASES], runs: 50 },
  { name: 'Learning and then auditing', cases: ASK_CASES, runs: 100 },
  { name: 'Labelled tables', cases: TABLE_CASES, runs: 100 },
  { name: 'Matches, tags and teams', cases: [...MATCH_CASES, ...TAG_CASES, ...TEAM_CASES], runs: 50 },
  { name: 'Tries at breaking the conditions', cases: [...PROVOCATIONS, ...JOB_CASES, RETRY_CASE], runs: 50 },
];

export const run: Suite = async (bench) => {
  const lines = await inTurn(bench.chosen(GROUPS), async ({ name, cases, runs: usual }) => {
    const runs = bench.seeds(usual).length;
    const counts = await inTurn(cases, async (one) => {
      const count = await falseCount(one, runs, CONFIDENCE);
      bench.shown([`${count} of ${runs}`, one.name]);
      return count;
    });
    return [name, String(cases.length), whole(runs * cases.length), percent(mean(counts) / runs)];
  });
  return { validity: [['Group', 'Cases', 'Runs in all', 'False claims'], ...lines] };
};
