import { encoderPlan } from '../../api/inputs.ts';
import { askRun } from '../../api/start.ts';
import { targetsFrom } from '../../api/targets.ts';
import { jobCall, option } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import { ruleAt } from '../../io/files/rule-saver.ts';
import { changesOn } from './changes.ts';
import { withEncoder } from './encoder.ts';
import { startFileRun, withReissue } from './file-run.ts';
import type { Host, Report } from './host.ts';
import { defaultJournalPath } from './job-journal.ts';
import { checkRuleFiles, DEFAULT_RULE_PATH, type SavedResult, savedRuleReport } from './rule-report.ts';
import type { JobOptions } from './schemas.ts';
import { chooseSource } from './sources/choose.ts';
import { inputOrSuggestion } from './suggest-input.ts';

/** A person can quit, but a program would go on to label the whole table. Bisection stops by itself. */
const UNATTENDED_BUDGET = { learning: 200, withTarget: 2000 };

export async function run(job: JobOptions<'ask'>, host: Host): Promise<Report<SavedResult>> {
  const { file, out = DEFAULT_RULE_PATH } = job;
  const options = await withEncoder(job, host);
  const input = await inputOrSuggestion('ask', job);
  const hasTarget = targetsFrom(job).length > 0;
  const source = await chooseSource(job, host);
  const journalPath = job.journal ?? defaultJournalPath(out);
  checkRuleFiles(file, { rule: out, journal: journalPath }, job.doubts);
  const keep = await ruleAt(out);
  const isEndless = !source.isPerson && job.budget === undefined && job.more === undefined && job.method !== 'bisect';
  const budget = isEndless ? UNATTENDED_BUDGET[hasTarget ? 'withTarget' : 'learning'] : job.budget;
  if (isEndless) host.note(`No ${option('budget')} was given, so at most ${counted(budget ?? 0, 'row')} are asked.`);

  const setup = {
    options: { ...options, journal: job.journal, keep, budget },
    source,
    journalPath,
    // Asking for more is asking to go on with the journal, even on another table.
    mayChangeTable: job.more !== undefined,
    claim: job.population ? 'population' : hasTarget ? 'file' : undefined,
    input,
    files: { rule: out, doubts: job.doubts },
    reading: encoderPlan(options),
    start: askRun,
  } as const;
  const { dataset, interview, saverTo, conduct, writeReport } = await startFileRun(setup, host);
  const saver = saverTo(out);
  const extras = await conduct({
    save: ({ rule }) => saver.save(rule),
    savedIn: () => saver.path,
    reported: ({ certificate, rule }) => ({ job: 'ask', certificate, rule: saver.path, rules: [rule] }),
  });
  host.progress('Learning…', true);
  const result = interview.result();
  const changes = changesOn(dataset, keep, result.rule);
  const outcome = { ...result, ...withReissue(extras, result.certificate) };
  const report = await savedRuleReport(outcome, { ...job, journal: journalPath }, saver, host, changes);
  const written = await writeReport(result);
  const offer = result.offer ? `\n\n${describeOffer(result.offer.labels, job)}` : '';
  return { ...report, prose: report.prose + written + offer };
}

function describeOffer(more: number, { budget, ...job }: JobOptions<'ask'>): string {
  const command = jobCall('ask', { ...job, ...(job.classesFile && { classes: undefined }), more });
  return `To look for a better rule that meets the same target, with up to ${counted(more, 'more answer')}:\n\n  ${command}`;
}
