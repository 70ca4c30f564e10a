import { existsSync } from 'node:fs';
import { encoderPlan } from '../../api/inputs.ts';
import { learningFrom } from '../../api/start.ts';
import { InputError, option } from '../../base/messages.ts';
import { checkSomethingIsKnown, resultOfLabels } from '../../interview/learned-result.ts';
import { openJournal } from '../../io/files/journal-file.ts';
import { RuleSaver, ruleAt } from '../../io/files/rule-saver.ts';
import { withEncoder } from './encoder.ts';
import { type Host, noteOnTable, type Report } from './host.ts';
import { defaultJournalPath, refuseOtherJob } from './job-journal.ts';
import { loadDataset } from './load.ts';
import { checkRuleFiles, DEFAULT_RULE_PATH, type SavedResult, savedRuleReport } from './rule-report.ts';
import type { JobOptions } from './schemas.ts';
import { inputOrSuggestion } from './suggest-input.ts';

export async function run(job: JobOptions<'learn'>, host: Host): Promise<Report<SavedResult>> {
  const { file, label, out = DEFAULT_RULE_PATH } = job;
  const options = await withEncoder(job, host);
  const input = await inputOrSuggestion('learn', job);
  if (job.journal !== undefined && !existsSync(job.journal))
    throw new InputError(`There is no journal ${job.journal}. Check the path, or start one by asking.`);
  // With a label column, a journal is read only if it is named: one left by another table must not slip in.
  const [usual, readsJournal] = [
    defaultJournalPath(out),
    job.journal !== undefined || (label === undefined && !host.client),
  ];
  if (!readsJournal && !host.client && existsSync(usual))
    host.note(`The answers in ${usual} are left out. Add ${option('journal', usual)} to learn from them too.`);
  const path = readsJournal && existsSync(job.journal ?? usual) ? (job.journal ?? usual) : undefined;
  checkRuleFiles(file, { rule: out }, job.doubts, path);
  const { journal } = path === undefined ? { journal: [] } : await openJournal(path);
  const { dataset, table } = await loadDataset(input, job, host, { journal, ...encoderPlan(options) });
  if (path === usual && job.journal === undefined) refuseOtherJob(usual, dataset, job, true);
  noteOnTable(table, host);
  const onStage = (stage: string): void => host.progress(`Learning: ${stage}…`, true);
  const learning = learningFrom(dataset, { ...options, onStage, journal, keep: await ruleAt(out) });
  checkSomethingIsKnown(learning);
  await learning.fetchVectors();
  host.progress('Learning…', true);
  return savedRuleReport(resultOfLabels(learning), { ...job, journal: path }, new RuleSaver(out), host);
}
