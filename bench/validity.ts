// Counts false certificates. Exits with 1 if any case has more than chance explains, or if its broken control has not.
import { parseArgs } from 'node:util';
import { ASK_CASES, AUDIT_CASES, falseCount, mostAllowed, PROVOCATIONS, RETRY_CASE } from './validity/cases.ts';
import { JOB_CASES } from './validity/job-cases.ts';
import { MATCH_CASES } from './validity/match-cases.ts';
import { MEASURE_CASES, RANGE_CASES } from './validity/measure-cases.ts';
import { POPULATION_CASES } from './validity/population-cases.ts';
import { TABLE_CASES } from './validity/table-cases.ts';
import { TAG_CASES } from './validity/tag-cases.ts';
import { TEAM_CASES } from './validity/team-cases.ts';

const { values } = parseArgs({
  options: {
    runs: { type: 'string', default: '2000' },
    confidence: { type: 'string', default: '0.95' },
    only: { type: 'string', default: '' },
    broken: { type: 'boolean', default: false },
  },
});
const [runs, confidence] = [Number(values.runs), Number(values.confidence)];

const cases = [
  ...AUDIT_CASES,
  ...ASK_CASES,
  ...PROVOCATIONS,
  ...POPULATION_CASES,
  ...TABLE_CASES,
  ...TEAM_CASES,
  ...TAG_CASES,
  ...MATCH_CASES,
  ...MEASURE_CASES,
  ...RANGE_CASES,
  ...JOB_CASES,
  RETRY_CASE,
];

for (const oneCase of cases.filter(({ name }) => name.startsWith(values.only))) {
  const count = await falseCount(oneCase, runs, confidence, values.broken);
  const isAsExpected = count <= mostAllowed(runs, confidence) !== values.broken;
  console.log(
    `${((100 * count) / runs).toFixed(2).padStart(6)}% of ${runs}  ${isAsExpected ? 'ok  ' : 'FAIL'}  ${oneCase.name}`,
  );
  if (!isAsExpected) process.exitCode = 1;
}
