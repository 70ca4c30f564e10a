import { existsSync } from 'node:fs';
import { checkOptions, encoderPlan, type LearnOptions } from '../api/options.ts';
import { learningFrom } from '../api/start.ts';
import { InputError } from '../common/input-error.ts';
import { openJournal } from '../files/journal-file.ts';
import { deliver, type OutputFlags } from './deliver.ts';
import { checkDoubtsPath } from './doubts-file.ts';
import type { EncoderFlags } from './encoder.ts';
import { withEncoder } from './encoder.ts';
import { type LoadFlags, loadDataset } from './load.ts';
import { showProgress, tell } from './output.ts';
import { checkRuleOutput, defaultJournalPath } from './paths.ts';
import { ruleAt } from './rule-saver.ts';
import { inputOrSuggestion } from './suggest-input.ts';

type LearnFlags = Omit<LearnOptions, 'journal'> & LoadFlags & OutputFlags & EncoderFlags;

export async function learn(file: string, flags: LearnFlags): Promise<void> {
  const options = { ...(await withEncoder(flags)), journal: undefined, keep: await ruleAt(flags.out) };
  checkOptions(options);
  const input = await inputOrSuggestion(file, flags);
  const journalPath = journalToRead(flags);
  checkRuleOutput(flags.out, { 'input table': file, journal: journalPath });
  checkDoubtsPath(flags.doubts, { 'input table': file, journal: journalPath, rule: flags.out });
  const journal = journalPath === undefined ? [] : (await openJournal(journalPath)).journal;
  const { dataset } = await loadDataset(file, input, flags, { journal, vectorSource: encoderPlan(options) });
  const learning = learningFrom(dataset, options);
  await learning.catchUp();
  showProgress('Learning…', true);
  await deliver(learning.outcome(), flags, journalPath);
}

/** With a label column, a journal is read only if it is named: one left by another table must not slip in. */
function journalToRead({ journal, label, out }: LearnFlags): string | undefined {
  if (journal !== undefined && !existsSync(journal)) {
    throw new InputError(`There is no journal ${journal}. Check the path, or start one with fewlabel ask.`);
  }
  const usual = defaultJournalPath(out);
  if (journal !== undefined || !existsSync(usual)) return journal;
  if (label === undefined) return usual;
  tell(`The answers in ${usual} are left out. Add --journal ${usual} to learn from them too.`);
  return undefined;
}
