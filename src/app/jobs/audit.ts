import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describeShares } from '../../api/describe-measures.ts';
import { describeClassFindings, listContradictions } from '../../api/describe-result.ts';
import { impliedInput, planFor } from '../../api/inputs.ts';
import type { RunInputs } from '../../api/start.ts';
import { auditRun, guessAuditRun } from '../../api/start-audit.ts';
import { targetsFrom } from '../../api/targets.ts';
import { InputError, option } from '../../base/messages.ts';
import { counted, listed, printable } from '../../base/wording.ts';
import type { AuditResult } from '../../interview/agendas/audit.ts';
import type { Run } from '../../interview/question-loop.ts';
import { readRule } from '../../io/files/rule-file.ts';
import { describeBounds, describeCertificate } from '../../rule/describe-certificate.ts';
import { classesOf, inputOf } from '../../rule/kinds.ts';
import type { Row } from '../../rule/rule.ts';
import { encoderFor } from './encoder.ts';
import { REISSUED, startFileRun, withReissue } from './file-run.ts';
import { findOwnJournal } from './findings-journal.ts';
import { type Host, type Report, statusOf } from './host.ts';
import { findJournal, type JournalSearch, journalsOf } from './journal-choice.ts';
import { loadDataset } from './load.ts';
import { checkRuleFiles, type SavedResult } from './rule-report.ts';
import type { JobOptions } from './schemas.ts';
import { chooseSource } from './sources/choose.ts';

const MISTAKES_SHOWN = 25;

type AuditReport = Report<AuditResult & Pick<SavedResult, 'out' | 'journal' | 'isReissued'>>;

export async function run(job: JobOptions<'audit'>, host: Host): Promise<AuditReport> {
  targetsFrom(job);
  if ((job.rule === undefined) === (job.guess === undefined))
    throw new InputError(
      `Audit either a rule or guesses: name the rule's file and then the table, or the table alone with ${option('guess', 'COL')}.`,
    );
  return job.rule === undefined ? auditGuesses(job, host) : auditRule(job.rule, job, host);
}

/** Nothing is saved but the answers, so the result has no `rule` and no `out`. */
async function auditGuesses(job: JobOptions<'audit'>, host: Host): Promise<AuditReport> {
  const { journal: _, embed, out, ...options } = job;
  const stray = out === undefined ? embed && 'embed' : 'out';
  if (stray) throw new InputError(`An audit of guesses has no rule, and so no use for ${option(stray)}. Leave it out.`);
  const source = await chooseSource(job, host);
  const load: JournalSearch['load'] = (journal) =>
    loadDataset(impliedInput(journal), job, host, {
      journal,
      forQuestions: true,
      claim: job.population ? 'population' : 'file',
    });
  // Other columns of guesses may be about another question.
  const found = await findOwnJournal(
    'guesses',
    { load, output: source.isPerson ? `#${job.guess}` : undefined, isPerson: source.isPerson },
    job,
  );
  const start = (inputs: RunInputs<Row>): Run<Row, AuditResult> =>
    guessAuditRun(inputs, { recheck: source.rechecks, ...options });
  const { interview, conduct } = await startFileRun({ found, source, mayAudit: true, start }, host);
  const extras = await conduct({ save: async () => {}, product: 'findings' });
  const { rule, mistakes: bare, ...rest } = interview.result();
  const cellsOf = (index: number = 0): string[] =>
    found.shownColumns.map((column) => String(found.rowAt(index)[column]));
  const audited = { ...rest, mistakes: bare.map((mistake) => ({ ...mistake, cells: cellsOf(mistake.index) })) };
  const result = {
    ...audited,
    ...withReissue(extras, audited.certificate),
    journal: found.journalPath,
  } as Omit<AuditReport['result'], 'rule' | 'out'> as AuditReport['result'];
  return reportOf(result, rule.certificate !== undefined, '');
}

function reportOf(result: AuditReport['result'], isFinished: boolean, saved: string): AuditReport {
  const prose = isFinished
    ? `${describeAudit(result)}\n\n${result.isReissued ? `${REISSUED}\n` : ''}${saved}The answers are in ${result.journal}.`
    : `The audit is unfinished after ${counted(result.labelsUsed, 'answer')}. Run the same command to go on.`;
  return { result, prose, warnings: result.warnings, status: statusOf(result.certificate) };
}

async function auditRule(rulePath: string, job: JobOptions<'audit'>, host: Host): Promise<AuditReport> {
  const { file, out = rulePath, journal: _, embed: __, ...options } = job;
  const rule = await readRule(rulePath);
  const encoder = await encoderFor(rule, job, host);
  const source = await chooseSource(job, host, [...new Set([...classesOf(rule), ...(rule.declaredClasses ?? [])])]);
  const check: JournalSearch['check'] = (paths) => checkRuleFiles(file, { ...paths, rule: out });
  const load: JournalSearch['load'] = (journal) => {
    return loadDataset(inputOf(rule), job, host, {
      journal,
      forQuestions: true,
      ...planFor(rule),
      claim: job.population ? 'population' : 'file',
    });
  };
  const found = await findJournal(
    { pathsAt: journalsOf(rulePath), startsAfresh: false, check, load },
    { ...job, classes: job.classes ?? classesOf(rule) },
  );
  const start = (inputs: RunInputs<Row>): Run<Row, AuditResult> =>
    auditRun(rule, inputs, { recheck: source.rechecks, ...options, ...encoder });
  const { interview, saverTo, conduct } = await startFileRun({ found, source, mayAudit: true, start }, host);
  const saver = saverTo(out);
  async function save(): Promise<void> {
    const { rule: audited } = interview.result();
    if (resolve(out) === resolve(rulePath)) await saver.saveCertificateOf(audited);
    else if (audited.certificate !== undefined || existsSync(out)) await saver.save(audited);
  }
  const extras = await conduct({ save, savedIn: () => saver.path });
  const audited = interview.result();
  const isFinished = audited.rule.certificate !== undefined;
  if (isFinished || interview.progress().withdrawn.length > 0) await save();
  const warnings = [...new Set([...audited.warnings, ...saver.warnings])];
  const result = {
    ...audited,
    ...withReissue(extras, audited.certificate),
    warnings,
    out: saver.path,
    journal: found.journalPath,
  };
  const saved =
    audited.rule.certificate === audited.certificate
      ? `Saved the ${audited.certificate.verdict === 'met' ? 'certificate' : 'outcome'} in ${saver.path}. `
      : '';
  return reportOf(result, isFinished, saved);
}

function describeAudit({ certificate, mistakes, stopReason, byClass, shares }: AuditResult): string {
  const parts = [describeCertificate(certificate)];
  if (certificate.verdict === 'met')
    parts.push(printable(`At the same confidence for each bound, ${listed(certificate.claims.map(describeBounds))}.`));
  if (stopReason === 'budget') parts.push('The budget is spent. Run it again with a larger one to go on from here.');
  const predictor = certificate.guess ? 'guess' : 'rule';
  const heading = `The ${predictor} is wrong on ${mistakes.length} of the ${counted(certificate.draws, 'drawn row')}`;
  parts.push(
    describeClassFindings(byClass),
    ...(shares ? [describeShares(shares, certificate.rows)] : []),
    listContradictions(heading + (mistakes.length > 0 ? ':' : '.'), mistakes, MISTAKES_SHOWN, predictor),
  );
  return parts.join('\n\n');
}
