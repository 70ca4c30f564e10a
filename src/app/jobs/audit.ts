import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describeShares } from '../../api/describe-measures.ts';
import { describeClassFindings, listContradictions } from '../../api/describe-result.ts';
import { planFor } from '../../api/inputs.ts';
import { auditRun, guessAuditRun } from '../../api/start-audit.ts';
import { targetsFrom } from '../../api/targets.ts';
import { InputError, option } from '../../base/messages.ts';
import { counted, listed, printable } from '../../base/wording.ts';
import type { AuditResult, GuessAuditResult } from '../../interview/courses/audit.ts';
import { checkOutput } from '../../io/files/paths.ts';
import { readRule } from '../../io/files/rule-file.ts';
import { describeBounds, describeCertificate } from '../../rule/describe-certificate.ts';
import { classesOf, hasTags, inputOf } from '../../rule/kinds.ts';
import { encoderFor } from './encoder.ts';
import { REISSUED, type RunSetup, startFileRun, withReissue } from './file-run.ts';
import { type Host, type Report, statusOf } from './host.ts';
import { defaultJournalPath } from './job-journal.ts';
import { checkRuleFiles, type SavedResult } from './rule-report.ts';
import type { JobOptions } from './schemas.ts';
import { chooseSource } from './sources/choose.ts';
import { classForm } from './sources/forms.ts';

const MISTAKES_SHOWN = 6;

/** An audit of guesses saves nothing but its answers, so its result has no `rule` and no `out`. */
type AuditReport = Report<GuessAuditResult & Partial<Pick<SavedResult, 'rule' | 'out' | 'journal' | 'isReissued'>>>;

export async function run(job: JobOptions<'audit'>, host: Host): Promise<AuditReport> {
  // Only the rule's file says whether it is for tags.
  targetsFrom({ ...job, tags: job.tags || job.rule !== undefined });
  if ((job.rule === undefined) === (job.guess === undefined))
    throw new InputError(
      `Audit either a rule or guesses: name the rule's file and then the table, or the table alone with ${option('guess', 'COL')}.`,
    );
  return job.rule === undefined ? auditGuesses(job, host) : auditRule(job.rule, job, host);
}

async function auditGuesses(job: JobOptions<'audit'>, host: Host): Promise<AuditReport> {
  const { embed, out, ...options } = job;
  const stray = out === undefined ? embed && 'embed' : 'out';
  if (stray) throw new InputError(`An audit of guesses has no rule, and so no use for ${option(stray)}. Leave it out.`);
  const source = await chooseSource(job, host);
  const journalPath = job.journal ?? defaultJournalPath('guesses');
  checkOutput('journal', journalPath, { 'input table': job.file });
  const claim = job.population ? 'population' : 'file';
  const { interview, conduct, onShow, rowAt, writeReport } = await startFileRun(
    { options: { ...options, journal: job.journal }, source, journalPath, claim, start: guessAuditRun },
    host,
  );
  const extras = await conduct({
    savedIn: () => job.report,
    product: 'findings',
    reported: ({ certificate }) => ({ job: 'audit', certificate }),
  });
  const audited = interview.result();
  const cellsOf = (index: number = 0): string[] => onShow.map((column) => String(rowAt(index)[column]));
  const mistakes = audited.mistakes.map((mistake) => ({ ...mistake, cells: cellsOf(mistake.index) }));
  return reportOf(
    { ...audited, mistakes, ...withReissue(extras, audited.certificate) },
    '',
    await writeReport(audited),
  );
}

function reportOf(result: AuditReport['result'], saved: string, written: string): AuditReport {
  const prose = result.certificate.attempt
    ? `${describeAudit(result)}\n\n${result.isReissued ? `${REISSUED}\n` : ''}${saved}The answers are in ${result.journal}.`
    : `The audit is unfinished after ${counted(result.labelsUsed, 'answer')}. Run the same command to go on.`;
  return { result, prose: prose + written, warnings: result.warnings, status: statusOf(result.certificate) };
}

async function auditRule(rulePath: string, job: JobOptions<'audit'>, host: Host): Promise<AuditReport> {
  const { out = rulePath, embed: _, ...options } = job;
  const rule = await readRule(rulePath);
  targetsFrom({ ...job, tags: job.tags || hasTags(rule) });
  const [encoder, answering] = [await encoderFor(rule, job, host), { ...job, tags: hasTags(rule) }];
  const source = await chooseSource(
    answering,
    host,
    classForm(answering, [...new Set([...classesOf(rule), ...(rule.declaredClasses ?? [])])]),
  );
  const journalPath = job.journal ?? defaultJournalPath(rulePath);
  checkRuleFiles(job.file, { rule: out, journal: journalPath });
  const setup: RunSetup<AuditResult> = {
    options: { ...options, tags: job.tags || answering.tags, journal: job.journal, ...encoder },
    source,
    journalPath,
    mayChangeTable: true,
    claim: job.population ? 'population' : 'file',
    input: inputOf(rule),
    reading: planFor(rule),
    files: { rule: rulePath, 'audited rule': out },
    start: (inputs, all) => auditRun(rule, inputs, all),
  };
  const { interview, saverTo, conduct, writeReport } = await startFileRun(setup, host);
  const saver = saverTo(out);
  async function save({ rule: audited }: AuditResult): Promise<void> {
    if (resolve(out) === resolve(rulePath)) await saver.saveCertificateOf(audited);
    else if (audited.certificate !== undefined || existsSync(out)) await saver.save(audited);
  }
  const isCarried = ({ rule, certificate }: AuditResult): boolean => rule.certificate === certificate;
  const extras = await conduct({
    save,
    savedIn: () => saver.path,
    reported: (outcome) => ({
      job: 'audit',
      certificate: outcome.certificate,
      rule: isCarried(outcome) ? saver.path : '',
      rules: [rule],
    }),
  });
  const audited = interview.result();
  const isFinished = audited.rule.certificate !== undefined;
  if (isFinished || interview.progress().withdrawn.length > 0) await save(audited);
  const warnings = [...new Set([...audited.warnings, ...saver.warnings])];
  const result = {
    ...audited,
    ...withReissue(extras, audited.certificate),
    warnings,
    out: saver.path,
  };
  const saved = isCarried(audited)
    ? `Saved the ${audited.certificate.verdict === 'met' ? 'certificate' : 'outcome'} in ${saver.path}. `
    : '';
  return reportOf(result, saved, await writeReport(audited));
}

function describeAudit({ certificate, mistakes, stopReason, byClass, shares }: GuessAuditResult): string {
  const parts = [describeCertificate(certificate)];
  if (certificate.verdict === 'met')
    parts[0] += printable(
      `\nAt the same confidence for each bound, ${listed(certificate.claims.map(describeBounds))}.`,
    );
  if (stopReason === 'budget') parts[0] += '\nThe budget is spent. Run it again with a larger one to go on from here.';
  const predictor = certificate.guess ? 'guess' : 'rule';
  const heading =
    mistakes.length > 0
      ? `The drawn rows on which the ${predictor} is wrong:`
      : `The ${predictor} is right on every drawn row.`;
  parts.push(
    describeClassFindings(byClass, certificate),
    ...(shares ? [describeShares(shares, certificate.rows)] : []),
    listContradictions(heading, mistakes, MISTAKES_SHOWN, predictor),
  );
  return parts.join('\n\n');
}
