import { listContradictions } from '../api/describe-result.ts';
import type { AuditOptions } from '../api/options.ts';
import { startAudit } from '../api/start.ts';
import { targetsFrom } from '../api/targets.ts';
import type { AuditResult } from '../interview/agendas/audit.ts';
import { describeBounds, describeCertificate } from '../rule/describe-certificate.ts';
import { classesOf, inputOf } from '../rule/rule.ts';
import { counted, listed, printable } from '../rule/wording.ts';
import { FileInterview } from '../sources/file-interview.ts';
import { openJournal } from '../sources/journal-file.ts';
import { readRule, writeRule } from '../table/rule-file.ts';
import { type OutputFlags, setExitStatus } from './deliver.ts';
import { withFlagNames } from './flag-names.ts';
import { loadDataset } from './load.ts';
import { print, printJson, tell, warn } from './output.ts';
import { checkOutput, checkRuleOutput, defaultJournalPath } from './paths.ts';
import { chooseSource } from './sources/choose.ts';
import type { SourceFlags } from './sources/source.ts';

type AuditFlags = Omit<AuditOptions, 'journal'> & SourceFlags & Partial<OutputFlags>;

const MISTAKES_SHOWN = 25;

export async function audit(rulePath: string, file: string, flags: AuditFlags): Promise<void> {
  const { out = rulePath, journal: journalPath = defaultJournalPath(rulePath), ...options } = flags;
  targetsFrom(flags);
  const rule = await readRule(rulePath);
  const source = await chooseSource(flags, classesOf(rule));
  checkRuleOutput(out, { 'input table': file, journal: journalPath });
  checkOutput('--journal', journalPath, { 'input table': file });
  const { journal, onRecord } = await openJournal(journalPath);
  const { dataset, shownColumns, rowAt } = await loadDataset(file, inputOf(rule), flags, {
    journal,
    forQuestions: true,
    isAudit: true,
  });
  const interview = startAudit(rule, dataset, rowAt, { ...options, source: source.name, onRecord });
  const { target } = interview.progress();
  if (target !== undefined) tell(target.cost);

  const save = (): Promise<void> => writeRule(out, interview.result().rule);
  const extras = await source.run(
    new FileInterview(interview, { dataset, shownColumns, rowAt, save, phrase: withFlagNames, mayAudit: true }),
  );
  const result = interview.result();
  const isFinished = result.rule.certificate !== undefined;
  // An unfinished audit leaves an earlier certificate alone, unless it has found that one withdrawn.
  if (isFinished || result.warnings.length > 0) await save();
  if (flags.json) printJson({ ...result, ...extras, out, journal: journalPath });
  else if (isFinished)
    print(`${describeAudit(result)}\n\nSaved the certificate in ${out}. The answers are in ${journalPath}.`);
  else print(`The audit is unfinished after ${counted(result.labelsUsed, 'answer')}. Run the same command to go on.`);
  warn(result.warnings);
  setExitStatus(result.certificate);
}

function describeAudit({ certificate, mistakes, stopReason }: AuditResult): string {
  const parts = [describeCertificate(certificate)];
  if (certificate.verdict === 'met')
    parts.push(printable(`At the same confidence for each bound, ${listed(certificate.claims.map(describeBounds))}.`));
  if (stopReason === 'budget') parts.push('The budget is spent. Run it again with a larger one to go on from here.');
  const heading = `The rule is wrong on ${mistakes.length} of the ${counted(certificate.draws, 'drawn row')}`;
  return [...parts, listContradictions(heading + (mistakes.length > 0 ? ':' : '.'), mistakes, MISTAKES_SHOWN)].join(
    '\n\n',
  );
}
