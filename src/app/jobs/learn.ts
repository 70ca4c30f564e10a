import { existsSync } from 'node:fs';
import { encoderPlan } from '../../api/inputs.ts';
import { learningFrom } from '../../api/start.ts';
import { InputError, option } from '../../base/messages.ts';
import { checkSomethingIsKnown, resultOfLabels } from '../../interview/learned-result.ts';
import { RuleSaver, ruleAt } from '../../io/files/rule-saver.ts';
import { withEncoder } from './encoder.ts';
import { type Host, noteOnTable, type Report } from './host.ts';
import { defaultJournalPath, findJournal, type JournalSearch, journalsOf, ruleToKeep } from './journal-choice.ts';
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
  // With a label column or a client, a journal is read only if it is named: one left by another table must not slip in.
  const [usual, readsJournal] = [
    defaultJournalPath(out),
    job.journal !== undefined || (label === undefined && !host.client),
  ];
  if (!readsJournal && existsSync(usual))
    host.note(`The answers in ${usual} are left out. Add ${option('journal', usual)} to learn from them too.`);
  const check = ({ journal }: { journal?: string }): void => checkRuleFiles(file, { rule: out }, job.doubts, journal);
  const load: JournalSearch['load'] = (journal) => loadDataset(input, job, host, { journal, ...encoderPlan(options) });
  check({});
  const found = readsJournal
    ? await findJournal({ pathsAt: journalsOf(out), startsAfresh: false, check, load }, job)
    : undefined;
  const { dataset, table } = found ?? (await load([]));
  noteOnTable(table, host);
  const learning = learningFrom(dataset, { ...options, keep: await (found ? ruleToKeep(found) : ruleAt(out)) });
  checkSomethingIsKnown(learning);
  await learning.fetchVectors();
  host.progress('Learning…', true);
  const journal = found && existsSync(found.journalPath) ? found.journalPath : undefined;
  return savedRuleReport(resultOfLabels(learning), { ...job, journal }, new RuleSaver(out), host);
}
