import { checkOptions, encoderPlan, type InterviewOptions } from '../api/options.ts';
import { startInterview } from '../api/start.ts';
import { targetsFrom } from '../api/targets.ts';
import { counted } from '../common/wording.ts';
import { openJournal } from '../files/journal-file.ts';
import { FileInterview } from '../sources/file-interview.ts';
import { changesOn } from './changes.ts';
import { deliver, type OutputFlags } from './deliver.ts';
import { checkDoubtsPath } from './doubts-file.ts';
import type { EncoderFlags } from './encoder.ts';
import { withEncoder } from './encoder.ts';
import { withFlagNames } from './flag-names.ts';
import { loadDataset } from './load.ts';
import { showProgress, tell, warn } from './output.ts';
import { checkOutput, checkRuleOutput, defaultJournalPath } from './paths.ts';
import { RuleSaver, ruleAt } from './rule-saver.ts';
import { chooseSource } from './sources/choose.ts';
import type { SourceFlags } from './sources/source.ts';
import { inputOrSuggestion } from './suggest-input.ts';

type AskFlags = Omit<InterviewOptions, 'journal' | 'embed'> & EncoderFlags & SourceFlags & OutputFlags;

/** A person can quit, but a program would go on to label the whole table. Bisection stops by itself. */
const UNATTENDED_BUDGET = { learning: 200, withTarget: 2000 };

export async function ask(file: string, flags: AskFlags): Promise<void> {
  const { journal: journalPath = defaultJournalPath(flags.out), ...options } = await withEncoder(flags);
  checkOptions(options);
  const input = await inputOrSuggestion(file, flags);
  const hasTarget = targetsFrom(flags).length > 0;
  const source = await chooseSource(flags);
  checkRuleOutput(flags.out, { 'input table': file, journal: journalPath });
  checkOutput('--journal', journalPath, { 'input table': file });
  checkDoubtsPath(flags.doubts, { 'input table': file, journal: journalPath, rule: flags.out });
  const keep = await ruleAt(flags.out);
  const { journal, onRecord } = await openJournal(journalPath);
  const { dataset, shownColumns, rowAt } = await loadDataset(file, input, flags, {
    journal,
    forQuestions: true,
    vectorSource: encoderPlan(options),
    claim: hasTarget ? 'file' : undefined,
  });

  const isEndless =
    source.name !== 'person' && flags.budget === undefined && flags.more === undefined && flags.method !== 'bisect';
  const budget = isEndless ? UNATTENDED_BUDGET[hasTarget ? 'withTarget' : 'learning'] : flags.budget;
  if (isEndless) tell(`No --budget was given, so at most ${counted(budget ?? 0, 'row')} are asked.`);
  const interview = startInterview(dataset, rowAt, { ...options, keep, budget, source: source.name, onRecord });
  const { asked, target } = interview.progress();
  warn(dataset.warnings);
  if (target !== undefined) tell(target.cost);
  if (asked > 0) tell(`Going on from ${counted(asked, 'answer')} in ${journalPath}.`);

  const saver = new RuleSaver(flags.out, () => interview.progress().withdrawn);
  const save = (): Promise<void> => interview.catchUp().then(() => saver.save(interview.result().rule));
  await interview.catchUp();
  const extras = await source.run(
    new FileInterview(interview, {
      dataset,
      shownColumns,
      rowAt,
      save,
      phrase: withFlagNames,
      learning: options,
      mayAudit: hasTarget,
    }),
  );
  await interview.finish();
  showProgress('Learning…', true);
  const result = interview.result();
  await deliver({ ...result, ...extras }, flags, journalPath, saver, changesOn(dataset, keep, result.rule));
}
