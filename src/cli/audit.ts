import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describeClassFindings, listContradictions } from '../api/describe-result.ts';
import type { AuditOptions } from '../api/options.ts';
import { startAudit } from '../api/start.ts';
import { targetsFrom } from '../api/targets.ts';
import { counted, listed, printable } from '../common/wording.ts';
import { openJournal } from '../files/journal-file.ts';
import { readRule } from '../files/rule-file.ts';
import type { AuditResult } from '../interview/agendas/audit.ts';
import { describeBounds, describeCertificate } from '../rule/describe-certificate.ts';
import { classesOf, inputOf } from '../rule/kinds.ts';
import { FileInterview } from '../sources/file-interview.ts';
import { type OutputFlags, setExitStatus } from './deliver.ts';
import { withFlagNames } from './flag-names.ts';
import { loadDataset } from './load.ts';
import { print, printJson, tell, warn } from './output.ts';
import { checkOutput, checkRuleOutput, defaultJournalPath } from './paths.ts';
import { RuleSaver } from './rule-saver.ts';
import { chooseSource } from './sources/choose.ts';
import type { SourceFlags } from './sources/source.ts';

type AuditFlags = Omit<AuditOptions, 'journal'> & SourceFlags & Partial<OutputFlags>;

const MISTAKES_SHOWN = 25;

export async function audit(rulePath: string, file: string, flags: AuditFlags): Promise<void> {
  const { out = rulePath, journal: journalPath = defaultJournalPath(rulePath), ...options } = flags;
  targetsFrom(flags);
  const rule = await readRule(rulePath);
  const source = await chooseSource(flags, [...new Set([...classesOf(rule), ...(rule.declaredClasses ?? [])])]);
  checkRuleOutput(out, { 'input table': file, journal: journalPath });
  checkOutput('--journal', journalPath, { 'input table': file });
  const { journal, onRecord } = await openJournal(journalPath);
  const { dataset, shownColumns, rowAt } = await loadDataset(file, inputOf(rule), flags, {
    journal,
    forQuestions: true,
    claim: flags.population ? 'population' : 'file',
  });
  const interview = startAudit(rule, dataset, rowAt, { ...options, source: source.name, onRecord });
  const { target } = interview.progress();
  if (target !== undefined) tell(target.cost);

  const saver = new RuleSaver(out, () => interview.progress().withdrawn);
  async function save(): Promise<void> {
    const { rule: audited } = interview.result();
    if (resolve(out) === resolve(rulePath)) await saver.saveCertificateOf(audited);
    else if (audited.certificate !== undefined || existsSync(out)) await saver.save(audited);
  }
  const extras = await source.run(
    new FileInterview(interview, { dataset, shownColumns, rowAt, save, phrase: withFlagNames, mayAudit: true }),
  );
  const result = interview.result();
  const isFinished = result.rule.certificate !== undefined;
  if (isFinished || interview.progress().withdrawn.length > 0) await save();
  const warnings = [...new Set([...result.warnings, ...saver.warnings])];
  const saved = result.rule.certificate === result.certificate ? `Saved the certificate in ${saver.path}. ` : '';
  if (flags.json) printJson({ ...result, ...extras, warnings, out: saver.path, journal: journalPath });
  else if (isFinished) print(`${describeAudit(result)}\n\n${saved}The answers are in ${journalPath}.`);
  else print(`The audit is unfinished after ${counted(result.labelsUsed, 'answer')}. Run the same command to go on.`);
  warn(warnings);
  setExitStatus(result.certificate);
}

function describeAudit({ certificate, mistakes, stopReason, byClass }: AuditResult): string {
  const parts = [describeCertificate(certificate)];
  if (certificate.verdict === 'met')
    parts.push(printable(`At the same confidence for each bound, ${listed(certificate.claims.map(describeBounds))}.`));
  if (stopReason === 'budget') parts.push('The budget is spent. Run it again with a larger one to go on from here.');
  parts.push(describeClassFindings(byClass));
  const heading = `The rule is wrong on ${mistakes.length} of the ${counted(certificate.draws, 'drawn row')}`;
  return [...parts, listContradictions(heading + (mistakes.length > 0 ? ':' : '.'), mistakes, MISTAKES_SHOWN)].join(
    '\n\n',
  );
}
