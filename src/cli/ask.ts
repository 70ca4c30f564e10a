import { DatasetInterview } from '../interview/interview.ts';
import { checkOptions, type InterviewOptions, inputFrom } from '../interview/options.ts';
import { counted } from '../rule/wording.ts';
import { openJournal } from '../sources/journal-file.ts';
import { rowFrom } from '../table/read-rows.ts';
import { deliver, type OutputFlags } from './deliver.ts';
import { loadDataset } from './load.ts';
import { showProgress, tell } from './output.ts';
import { checkOutput, checkRuleOutput, defaultJournalPath } from './paths.ts';
import { chooseSource, type SourceFlags } from './source.ts';

type AskFlags = Omit<InterviewOptions, 'journal'> & SourceFlags & OutputFlags;

/** A person can quit, but a program would go on to label the whole table. Bisection stops by itself. */
const UNATTENDED_BUDGET = 200;

export async function ask(file: string, flags: AskFlags): Promise<void> {
  const { journal: journalPath = defaultJournalPath(flags.out), ...options } = flags;
  checkOptions(options);
  const input = inputFrom(flags);
  const source = chooseSource(flags);
  checkRuleOutput(flags.out, { 'input table': file, journal: journalPath });
  checkOutput('--journal', journalPath, { 'input table': file });
  const { journal, onRecord } = await openJournal(journalPath);
  const { dataset, shownColumns } = await loadDataset(file, input, flags, { journal, forQuestions: true });

  const isEndless =
    source.name !== 'person' && flags.budget === undefined && flags.more === undefined && flags.method !== 'bisect';
  if (isEndless) tell(`No --budget was given, so at most ${UNATTENDED_BUDGET} rows are asked.`);
  const budget = isEndless ? UNATTENDED_BUDGET : flags.budget;
  const rowAt = (index: number): Record<string, string> => rowFrom(dataset.columns, dataset.cellsOf(index));
  const interview = new DatasetInterview(dataset, rowAt, { ...options, budget, source: source.name, onRecord });
  const { asked } = interview.progress();
  if (asked > 0) tell(`Going on from ${counted(asked, 'answer')} in ${journalPath}.`);

  showProgress('Choosing the first question…', true);
  await interview.next();
  await source.run(interview, shownColumns);
  showProgress('Learning…', true);
  await deliver(interview.result(), flags, journalPath);
}
