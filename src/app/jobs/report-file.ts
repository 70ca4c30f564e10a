import type { ReportSetting } from '../../api/report/page.ts';
import type { Replay } from '../../api/verify/replay.ts';
import { InputError, option, spell } from '../../base/messages.ts';
import { Attempt } from '../../certify/audit/attempt.ts';
import type { AttemptRecord } from '../../data/journal/record.ts';
import type { Run } from '../../interview/question-loop.ts';
import { openJournal } from '../../io/files/journal-file.ts';
import { checkOutput } from '../../io/files/paths.ts';
import type { Target } from '../../rule/certificate.ts';
import type { Row } from '../../rule/rule.ts';
import { FLAG_SPELLING } from '../cli/flag-spelling.ts';
import type { Host } from './host.ts';
import type { JobOptions } from './schemas.ts';

export interface ReportFile {
  readonly report?: string;
  readonly reportRows?: boolean;
}

/** What a job tells its report, with the paths of the rule that carries the certificate and of the table that it wrote. */
export interface ReportSubject extends Pick<ReportSetting, 'certificate' | 'rules'> {
  readonly job: AttemptRecord['by'];
  readonly rule?: string;
  readonly written?: string;
  /** For a match of two tables: the right one, if it has a file of its own, and the pairs. */
  readonly right?: string;
  readonly pairs?: string;
  /** The options that verify needs to read those files. */
  readonly reading?: Partial<JobOptions<'verify'>>;
}

export function checkReportFile(
  { report, reportRows, file }: ReportFile & { readonly file: string },
  journal: string,
  others?: Record<string, string | undefined>,
): void {
  if (report !== undefined) checkOutput('report', report, { 'input table': file, journal, ...others });
  else if (reportRows)
    throw new InputError(`${option('reportRows')} is for a report. Name its file with ${option('report')}.`);
}

/** The running attempt or, where a job has given up its attempts, the last that failed at its targets. */
function replayOf(
  { agenda, register, source }: Run<Row, unknown>,
  { job, certificate }: ReportSubject,
): Replay | undefined {
  const [{ dataset, log: present }, { running }] = [register, agenda.course];
  if (running || job === 'audit' || job === 'diff') return running && { attempt: running, log: present };
  const levels = (targets: readonly Target[] = []): string =>
    String(targets.map(({ metric, target }) => [metric, target]));
  const place = present.attempts.findLastIndex(
    ({ record }) =>
      record.by === job &&
      record.source === source.name &&
      record.tableHash === dataset.identities.tableHash() &&
      levels(record.targets) === levels(certificate?.claims) &&
      [undefined, dataset.vectors?.hash()].includes(record.vectorsHash),
  );
  if (place < 0) return undefined;
  // The learning that followed may have answered rows that its draw would have reached next.
  const { record, isAbandoned, closedAt = Infinity } = present.attempts[place];
  const log = isAbandoned ? present.before(closedAt + 1) : present;
  const attempt = new Attempt(log.attempts[place], dataset, log, register.claimOf(record));
  return attempt.isMet || (attempt.isSpoiled && !attempt.isClosed) ? undefined : { attempt, log };
}

export async function reportOn(
  run: Run<Row, unknown>,
  subject: ReportSubject & { readonly table: string; readonly journal: string },
  { reportRows }: ReportFile,
  host: Host,
): Promise<string> {
  const { reportPage } = await import('../../api/report/page.ts');
  const { log, dataset } = run.register;
  // A path or an address says more than the reader needs, and a client's files are temporary.
  const nameOf = (path: string = ''): string | undefined =>
    host.client ? undefined : path.replace(/\?.*/s, '').split(/[/\\]/).findLast(Boolean);
  const pairs = subject.pairs && (nameOf(subject.pairs) ?? 'PAIRS');
  return reportPage(replayOf(run, subject), {
    certificate: subject.certificate,
    rules: subject.rules,
    flags: Object.entries({ pairs, ...subject.reading }).flatMap(([name, value]) =>
      value === undefined ? [] : spell(option(name, value), FLAG_SPELLING),
    ),
    // The log holds this run's records as they were before they had a time.
    journal: (await openJournal(subject.journal)).journal,
    subject: {
      source: run.source.name,
      question: log.terms.question,
      rows: dataset.rowCount,
      tableHash: dataset.identities.tableHash(),
    },
    names: {
      table: nameOf(subject.table),
      journal: nameOf(subject.journal),
      rule: nameOf(subject.rule),
      written: nameOf(subject.written),
      right: nameOf(subject.right),
    },
    showsRows: reportRows,
  });
}
