import { describeComparison } from '../../api/describe-measures.ts';
import { comparisonRun } from '../../api/start-audit.ts';
import { InputError, jobCall, option } from '../../base/messages.ts';
import type { Comparison } from '../../interview/courses/comparison.ts';
import { checkOutput } from '../../io/files/paths.ts';
import { readRule } from '../../io/files/rule-file.ts';
import { STANDARD_INPUT } from '../../io/table/bytes.ts';
import { describeDiff } from '../../rule/describe-diff.ts';
import { diffRules, RowComparison, type RuleDiff } from '../../rule/diff.ts';
import { classesOf, encoderOf, hasTags, inputOf } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { encoderFor } from './encoder.ts';
import type { RunSetup } from './file-run.ts';
import type { Host, Report } from './host.ts';
import { defaultJournalPath } from './job-journal.ts';
import type { JobOptions } from './schemas.ts';
import { classForm } from './sources/forms.ts';
import { streamInputs } from './stream-inputs.ts';

/** With a source, it also holds the comparison. */
type DiffResult = RuleDiff & Partial<Omit<Comparison, 'rows'>> & { readonly journal?: string };

const GOING_ON: Record<string, string> = {
  budget: 'The budget is spent. Run it again with a larger one to go on from here.\n',
  stopped: 'Run the same command to go on.\n',
};

export async function run({ file, ...job }: JobOptions<'diff'>, host: Host): Promise<Report<DiffResult>> {
  const hasSource = [job.terminal, job.web, job.answersFrom, job.answersCmd, job.llm, host.client?.source].some(
    Boolean,
  );
  const idle = hasSource
    ? undefined
    : (['budget', 'journal', 'confidence', 'report', 'reportRows'] as const).find((name) => job[name] !== undefined);
  if (idle)
    throw new InputError(
      `${option(idle)} is for a comparison by answers. Name their source, such as ${option('terminal')} or ${option('web')}.`,
    );
  if (hasSource && (file ?? STANDARD_INPUT) === STANDARD_INPUT)
    throw new InputError(
      'To say which rule is better, it needs a table in a file. Name that file after the two rules.',
    );
  const rules = [await readRule(job.old), await readRule(job.new)] as const;
  if (file === undefined) return { result: diffRules(...rules), prose: describeDiff(diffRules(...rules)) };

  const [rows, predictions] = [new RowComparison(...rules, job.abstain), [[], []] as (string | undefined)[][]];
  const encoders = [await encoderFor(rules[0], job, host), await encoderFor(rules[1], job, host)];
  const add: Parameters<typeof streamInputs>[3] = (cells, vectors) => {
    const names = rows.add(cells, vectors);
    if (hasSource) for (const side of [0, 1]) predictions[side].push(names[side]);
  };
  await streamInputs(rules, { ...job, file }, host, add, encoders);
  const diff = rows.result();
  if (!hasSource) return { result: diff, prose: describeDiff(diff) };

  const { written, ...comparison } = await compare(rules, predictions, { ...job, file }, host);
  const ending =
    comparison.differingRows > 0
      ? `\n\n${GOING_ON[comparison.stopReason] ?? ''}The answers are in ${comparison.journal}.`
      : '';
  const prose = `${describeComparison(comparison)}\n\n${firstLines(describeDiff(diff), job)}${ending}${written}`;
  return { result: { ...diff, ...comparison }, prose, warnings: comparison.warnings };
}

const DIFF_LINES = 30;

/** The verdict of a comparison has to stay on the screen. */
function firstLines(text: string, { old, new: next }: Pick<JobOptions<'diff'>, 'old' | 'new'>): string {
  const lines = text.split('\n');
  if (lines.length <= DIFF_LINES) return text;
  return [...lines.slice(0, DIFF_LINES), `To see all that differs: ${jobCall('diff', { old, new: next })}`].join('\n');
}

async function compare(
  rules: readonly [Rule, Rule],
  predictions: readonly (string | undefined)[][],
  job: JobOptions<'diff'> & { readonly file: string },
  host: Host,
): Promise<Comparison & { readonly journal: string; readonly written: string }> {
  const [{ chooseSource }, { startFileRun }] = await Promise.all([
    import('./sources/choose.ts'),
    import('./file-run.ts'),
  ]);
  const { embed: _, ...options } = job;
  const classes = [...new Set(rules.flatMap(classesOf))];
  const answering = { ...job, tags: rules.some(hasTags) };
  const source = await chooseSource(answering, host, classForm(answering, classes));
  const journalPath = job.journal ?? defaultJournalPath(job.new);
  checkOutput('journal', journalPath, { 'input table': job.file, 'old rule': job.old, 'new rule': job.new });
  const setup: RunSetup<Comparison> = {
    options: { ...options, journal: job.journal },
    source,
    journalPath,
    mayChangeTable: true,
    claim: 'file',
    files: { 'old rule': job.old, 'new rule': job.new },
    orInput: inputOf(rules[1]),
    reading: { vectorColumn: encoderOf(rules[1])?.column, tags: answering.tags },
    start: (inputs, all) => comparisonRun(rules, predictions, inputs, all),
  };
  const { interview, conduct, writeReport } = await startFileRun(setup, host);
  const { isReissued, ...extras } = await conduct({ product: 'findings', reported: () => ({ job: 'diff', rules }) });
  const result = interview.result();
  return { ...result, ...extras, written: await writeReport(result) };
}
