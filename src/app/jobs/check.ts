import { jobCall, locating, option } from '../../base/messages.ts';
import { counted, printable, wholeNumber } from '../../base/wording.ts';
import { describeRespellings } from '../../data/drift/respellings.ts';
import { describeShift } from '../../data/drift/shift.ts';
import { type CheckResult, FEWEST_ROWS, ShiftWatch } from '../../data/drift/shift-watch.ts';
import { readRule } from '../../io/files/rule-file.ts';
import { readNumbers } from '../../rule/cells.ts';
import { inputOf } from '../../rule/kinds.ts';
import { numberColumns, type Rule } from '../../rule/rule.ts';
import type { Host, Report } from './host.ts';
import type { JobOptions } from './schemas.ts';
import { streamInputs } from './stream-inputs.ts';

const SHIFTS_SHOWN = 10;

export async function run(job: JobOptions<'check'>, host: Host): Promise<Report<CheckResult>> {
  const { rule: rulePath, file } = job;
  const rule = await readRule(rulePath);
  const watch = locating(
    () => rulePath,
    () => new ShiftWatch(rule),
  );
  const columns = numberColumns(inputOf(rule));
  const numbers = new Float64Array(columns.length);
  await streamInputs([rule], job, host, ([cells]) => {
    // A cell that is no number is reported with its line, whether or not it is sampled.
    readNumbers(cells, columns, numbers);
    watch.add(cells);
  });
  const result = locating(
    () => file,
    () => watch.result(job.ignore),
  );
  const warnings = result.isEdited
    ? ['The rule was edited since it was learned, so only the columns and words were compared.']
    : [];
  return { result, prose: describeCheck(result, rule, job), warnings, status: result.shifted ? 'short' : 'done' };
}

function describeCheck(
  { shifted, shifts, unknownWords, rows, isTooSmall, respellings }: CheckResult,
  rule: Rule,
  { rule: out, ignore: _, ...reading }: JobOptions<'check'>,
): string {
  if (isTooSmall)
    return `Too few rows to tell: a shift can hide in ${counted(rows, 'row')}. Check at least ${FEWEST_ROWS}, and a few hundred to find a small one.`;
  if (!shifted)
    return `No shift: these ${counted(rows, 'row')} look like the table that the rule was learned on. Their labels may still have changed, which only an audit shows.`;
  const lines = shifts.slice(0, SHIFTS_SHOWN).map((shift) => `  ${describeShift(shift)}`);
  if (shifts.length > lines.length) lines.push(`  and ${wholeNumber(shifts.length - lines.length)} more`);
  const isBroken = shifts.some(({ kind }) => kind === 'blank' || kind === 'number');
  return [
    [`Shifted: these ${counted(rows, 'row')} have moved from the table that the rule was learned on.`, ...lines].join(
      '\n',
    ),
    ...(respellings.length > 0 ? [describeRespellings(respellings)] : []),
    ...(shifts.every(({ kind }) => kind === 'word')
      ? [`Only words have moved. If those come and go and mean nothing, name them in ${option('ignore')}.`]
      : []),
    ...(unknownWords.length > 0 ? [printable(`Common now, and not in the rule: ${unknownWords.join(', ')}.`)] : []),
    `${isBroken ? 'First see whether a column was lost or rescaled on the way here. ' : ''}To teach the rule the new rows:\n\n  ${jobCall('ask', { ...reading, ...inputOf(rule), ...(rule.kind === 'model' && { form: 'model', embed: rule.encoder?.name, vectors: rule.encoder?.column }), more: 30, out })}`,
  ].join('\n\n');
}
