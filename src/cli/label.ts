import { dirname, join } from 'node:path';
import { checkOptions, encoderPlan, type LabelOptions } from '../api/options.ts';
import { startLabelling } from '../api/start.ts';
import { counted, listed, percent, printable, wholeNumber } from '../common/wording.ts';
import { openJournal } from '../files/journal-file.ts';
import type { LabelResult } from '../interview/agendas/label.ts';
import { describeCertificate } from '../rule/describe-certificate.ts';
import { FileInterview } from '../sources/file-interview.ts';
import { KeptTable } from '../table/kept-table.ts';
import { outputFormatOf } from '../table/write-table.ts';
import { DOUBTS_IN_JSON, setExitStatus } from './deliver.ts';
import { type EncoderFlags, withEncoder } from './encoder.ts';
import { withFlagNames } from './flag-names.ts';
import { loadDataset } from './load.ts';
import { print, printJson, showProgress, tell, warn } from './output.ts';
import { checkOutput, checkRuleOutput, defaultJournalPath } from './paths.ts';
import { RuleSaver, ruleAt } from './rule-saver.ts';
import { chooseSource } from './sources/choose.ts';
import type { SourceFlags } from './sources/source.ts';
import { inputOrSuggestion } from './suggest-input.ts';
import { writeTable } from './table-output.ts';

interface OutputFlags {
  readonly out: string;
  readonly rule?: string;
  readonly journal?: string;
  readonly column: string;
  readonly overwrite?: boolean;
  readonly json?: boolean;
}

type LabelFlags = Omit<LabelOptions, 'journal' | 'embed'> & EncoderFlags & SourceFlags & OutputFlags;

/** An estimate is told again when it has moved by this factor. */
const NEWS = 1.5;

export async function label(file: string, flags: LabelFlags): Promise<void> {
  const { out, rule: rulePath = join(dirname(out), 'rule.json') } = flags;
  const { journal: journalPath = defaultJournalPath(rulePath), ...options } = await withEncoder(flags);
  checkOptions(options);
  const input = await inputOrSuggestion(file, flags);
  const source = await chooseSource(flags);
  checkOutput('--out', out, { 'input table': file, journal: journalPath, rule: rulePath });
  checkRuleOutput(rulePath, { 'input table': file, journal: journalPath }, '--rule');
  checkOutput('--journal', journalPath, { 'input table': file });
  const kept = new KeptTable(outputFormatOf(out), flags);
  const { journal, onRecord } = await openJournal(journalPath);
  const { dataset, shownColumns, rowAt } = await loadDataset(file, input, flags, {
    journal,
    forQuestions: true,
    claim: 'file',
    vectorSource: encoderPlan(options),
    watch: (table) => kept.watch(table),
  });
  const interview = startLabelling(dataset, rowAt, {
    ...options,
    keep: await ruleAt(rulePath),
    source: source.name,
    onRecord,
  });
  const { asked, target } = interview.progress();
  warn(dataset.warnings);
  if (asked > 0) tell(`Going on from ${counted(asked, 'answer')} in ${journalPath}.`);
  else if (target) tell(target.cost);

  let told: number | undefined;
  function onQuestion(): void {
    const now = interview.progress();
    if (now.target?.likelyMore === undefined) return;
    const total = now.asked + now.target.likelyMore;
    if (told !== undefined && now.asked !== 100 && total < told * NEWS && total > told / NEWS) return;
    told = total;
    tell(`After ${counted(now.asked, 'answer')}: ${now.target.cost}`);
  }
  const saver = new RuleSaver(rulePath, () => interview.progress().withdrawn);
  async function save(): Promise<LabelResult> {
    await interview.catchUp();
    const result = interview.result();
    await writeTable(kept.text(result), out);
    await saver.save(result.rule);
    return result;
  }
  await interview.catchUp();
  const plan = {
    dataset,
    shownColumns,
    rowAt,
    save,
    onQuestion,
    phrase: withFlagNames,
    learning: options,
    mayAudit: true,
  };
  const extras = await source.run(new FileInterview(interview, plan));
  await interview.finish();
  showProgress('Writing the table…', true);
  const { predictions, labelledBy, ...result } = await save();

  const warnings = [...new Set([...result.warnings, ...saver.warnings])];
  if (flags.json)
    printJson({
      ...result,
      doubts: result.doubts.slice(0, DOUBTS_IN_JSON),
      ...extras,
      warnings,
      out,
      rulePath,
      journal: journalPath,
    });
  else
    print(
      `${describeLabelling(result, predictions)}\n\nWrote ${out}. The answers are in ${journalPath}, and a rule for later rows, with no certificate, in ${rulePath}.`,
    );
  warn(warnings);
  setExitStatus(result.certificate);
}

function describeLabelling(
  { certificate, stopReason, likelyMore }: Pick<LabelResult, 'certificate' | 'stopReason' | 'likelyMore'>,
  predictions: LabelResult['predictions'],
): string {
  const { rows, answered = 0 } = certificate;
  const counts = new Map<string | undefined, number>();
  for (const name of predictions) counts.set(name, (counts.get(name) ?? 0) + 1);
  const classes = [...counts]
    .sort((a, b) => b[1] - a[1])
    .map(([name, count]) => `${name ?? '(blank)'} ${wholeNumber(count)}`);
  const ahead = likelyMore === undefined ? '' : `, for about ${counted(likelyMore, 'more answer')}`;
  const goOn: Record<string, string> = {
    budget: `The budget is spent. Raise it to go on${ahead}.`,
    stopped: `Run the same command to go on${ahead}.`,
  };
  return [
    printable(
      `Labelled ${counted(rows, 'row')}: ${listed(classes, 8)}. The source answered ${wholeNumber(answered)} (${percent(answered / rows)}).`,
    ),
    describeCertificate(certificate),
    ...(stopReason in goOn ? [goOn[stopReason]] : []),
  ].join('\n\n');
}
