import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { describeClassFindings, listContradictions } from '../api/describe-result.ts';
import { planFor } from '../api/inputs.ts';
import { auditRun, type RunInputs } from '../api/start.ts';
import { targetsFrom } from '../api/targets.ts';
import { counted, listed, printable } from '../common/wording.ts';
import { readRule } from '../files/rule-file.ts';
import type { AuditResult } from '../interview/agendas/audit.ts';
import type { Run } from '../interview/question-loop.ts';
import { describeBounds, describeCertificate } from '../rule/describe-certificate.ts';
import { classesOf, inputOf } from '../rule/kinds.ts';
import type { Row } from '../rule/rule.ts';
import { encoderFor } from './encoder.ts';
import { REISSUED, startFileRun, withReissue } from './file-run.ts';
import { type Host, type Report, statusOf } from './host.ts';
import { findJournal, type JournalSearch, journalsOf } from './journal-choice.ts';
import { loadDataset } from './load.ts';
import { checkRuleFiles, type SavedResult } from './rule-report.ts';
import type { JobOptions } from './schemas.ts';
import { chooseSource } from './sources/choose.ts';

const MISTAKES_SHOWN = 25;

export async function run(
  job: JobOptions<'audit'>,
  host: Host,
): Promise<Report<AuditResult & Pick<SavedResult, 'out' | 'journal' | 'isReissued'>>> {
  const { file, rule: rulePath, out = rulePath, journal: _, embed: __, ...options } = job;
  targetsFrom(job);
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
  const { interview, saver, conduct } = await startFileRun({ found, source, mayAudit: true, saveTo: out, start }, host);
  async function save(): Promise<void> {
    const { rule: audited } = interview.result();
    if (resolve(out) === resolve(rulePath)) await saver.saveCertificateOf(audited);
    else if (audited.certificate !== undefined || existsSync(out)) await saver.save(audited);
  }
  const extras = await conduct({ save });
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
  const saved = audited.rule.certificate === audited.certificate ? `Saved the certificate in ${saver.path}. ` : '';
  const prose = isFinished
    ? `${describeAudit(result)}\n\n${result.isReissued ? `${REISSUED}\n` : ''}${saved}The answers are in ${result.journal}.`
    : `The audit is unfinished after ${counted(result.labelsUsed, 'answer')}. Run the same command to go on.`;
  return { result, prose, warnings, status: statusOf(result.certificate) };
}

function describeAudit({ certificate, mistakes, stopReason, byClass }: AuditResult): string {
  const parts = [describeCertificate(certificate)];
  if (certificate.verdict === 'met')
    parts.push(printable(`At the same confidence for each bound, ${listed(certificate.claims.map(describeBounds))}.`));
  if (stopReason === 'budget') parts.push('The budget is spent. Run it again with a larger one to go on from here.');
  const heading = `The rule is wrong on ${mistakes.length} of the ${counted(certificate.draws, 'drawn row')}`;
  parts.push(
    describeClassFindings(byClass),
    listContradictions(heading + (mistakes.length > 0 ? ':' : '.'), mistakes, MISTAKES_SHOWN),
  );
  return parts.join('\n\n');
}
