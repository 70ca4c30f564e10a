// Counts false certificates at 95% confidence. Exits with 1 if any case has more than chance explains.
import { parseArgs } from 'node:util';
import { falseCount, METRIC_CASES, mostAllowed, PROVOCATIONS } from './validity/cases.ts';

const { values } = parseArgs({
  options: { runs: { type: 'string', default: '2000' }, only: { type: 'string', default: '' } },
});
const runs = Number(values.runs);

for (const oneCase of [...METRIC_CASES, ...PROVOCATIONS].filter(({ name }) => name.startsWith(values.only))) {
  const count = await falseCount(oneCase, runs);
  const isValid = count <= mostAllowed(runs);
  console.log(
    `${((100 * count) / runs).toFixed(2).padStart(6)}% of ${runs}  ${isValid ? 'ok  ' : 'FAIL'}  ${oneCase.name}`,
  );
  if (!isValid) process.exitCode = 1;
}
