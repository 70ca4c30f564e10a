// Whether a claim follows from a journal, a table and a rule.

import { InputError, option } from '../../base/messages.ts';
import { textTable } from '../../base/text-table.ts';
import { counted, quoted } from '../../base/wording.ts';
import { missingColumn } from '../../data/dataset/find-column.ts';
import { sourceNamed } from '../../rule/source.ts';
import { shareRows } from '../describe-measures.ts';
import { cellFaults, holdsSourceCells, journalFaults, labelFaults, ruleFaults, writtenColumn } from './checks.ts';
import { caveatsOf, type Findings, findingsOf, groundsOf, headlineOf, NOT_PROVED, unitOf } from './findings.ts';
import { matchesNotChecked, matchesOf, matchFaults } from './matches.ts';
import { type Files, type Replay, replay } from './replay.ts';

/** The findings are there only if the claim follows. */
export interface Verification extends Partial<Findings> {
  /** Whether the files give a certificate or, where there was no target, the ranges. */
  readonly follows: boolean;
  /** Why they do not. */
  readonly faults: readonly string[];
  /** What would have been checked if it had been given. */
  readonly notChecked: readonly string[];
}

/** Another job may have made a claim about the same table, and the reader may have meant that one. */
function otherClaims({ attempt, log }: Replay): string[] {
  const own = attempt.state.record;
  const others = log.attempts.filter(({ record }) => record.tableHash === own.tableHash && record.by !== own.by);
  const latest = new Map(others.map(({ record }) => [record.by, record.id]));
  return Array.from(
    latest,
    ([job, id]) => `What the job ${job} found on this table. Give ${option('claim')} ${id} to check that.`,
  );
}

/** The ways in which the files disagree with an attempt, and what they lack. `column` holds a labelled table's labels. */
export function disagreements(
  replayed: Replay,
  { rule }: Files,
  column: string | undefined,
): Pick<Verification, 'faults' | 'notChecked'> {
  const { dataset, claim, state, sequence } = replayed.attempt;
  const matches = matchesOf(replayed);
  if (column !== undefined && !matches && !dataset.columns.includes(column))
    throw missingColumn(dataset.columns, column);
  const written = claim.about === 'table' ? (column ?? writtenColumn(replayed)) : undefined;
  const faults = [
    ...journalFaults(replayed),
    ...cellFaults(replayed),
    ...(written === undefined ? [] : labelFaults(replayed, written)),
    ...(matches ? matchFaults(replayed, matches) : []),
    ...(rule?.certificate ? ruleFaults(replayed, rule, rule.certificate) : []),
    rule &&
      !rule.certificate &&
      claim.about === 'rule' &&
      replayed.attempt.isClosed &&
      (sequence.verdict ?? 'met') === 'met' &&
      'The rule carries no certificate.',
  ];
  const { source, salt, scope } = state.record;
  const notChecked = [
    matches && matchesNotChecked(matches),
    claim.about === 'table' &&
      written === undefined &&
      'The written labels, since this table has none. Give the labelled table to check them too.',
    claim.about === 'rule' &&
      !rule &&
      "The rule's file, since none was given. The claim is about the rule that the journal holds.",
    claim.about === 'gain' && "The rules' files. The claim is about the predictions that the journal holds.",
    salt !== undefined &&
      !holdsSourceCells(replayed) &&
      (sourceNamed(source).kind === 'column'
        ? `The column ${quoted(source.replace('column:', ''))}, which gave the answers, since this table lacks it.`
        : `The cells that the source read. If a column of this table answered, name it with ${option('answersFrom')}.`),
    scope === 'population' &&
      'That the table is a random sample of the population, and that the drawn rows had no part in making the predictions.',
  ];
  const sentences = (some: unknown[]): string[] => some.filter((one) => typeof one === 'string');
  return { faults: sentences(faults), notChecked: sentences(notChecked) };
}

export async function verifyFiles(files: Files, column: string | undefined): Promise<Verification> {
  const replayed = await replay(files);
  if (typeof replayed === 'string') return { follows: false, faults: [replayed], notChecked: [] };
  const findings = findingsOf(replayed);
  const { about, standing } = findings;
  if (files.rule && !files.rule.certificate && about !== 'rule')
    throw new InputError(
      "The rule carries no certificate, and the journal's claim is not about it. Leave the rule out.",
    );
  if (column !== undefined && about !== 'table' && findings.certificate.matching?.records !== 'all')
    throw new InputError(`The journal's claim is not about a labelled table. Leave out ${option('column')}.`);
  const { faults: found, notChecked: lacking } = disagreements(replayed, files, column);
  const notChecked = [...lacking, ...(files.claim === undefined && !files.rule ? otherClaims(replayed) : [])];
  const faults = [...found, ...(standing === 'certified' || standing === 'measured' ? [] : [headlineOf(findings)])];
  return faults.length > 0
    ? { follows: false, faults, notChecked }
    : { follows: true, faults, notChecked, ...findings };
}

export function describeVerification(verification: Verification): string {
  const items = (sentences: readonly string[]): string => sentences.map((one) => `\n  - ${one}`).join('');
  if (!verification.follows) return `Not verified: no claim follows from these files.${items(verification.faults)}`;
  const [findings, { notChecked, shares }] = [verification as Findings, verification];
  const { rows, draws, tableHash } = findings.certificate;
  return [
    `Verified: ${findings.standing === 'certified' ? 'the certificate follows' : 'these ranges follow'} from these files.`,
    shares ? textTable(shareRows(shares, rows), [1, 2, 3]) : headlineOf(findings),
    [
      groundsOf(findings),
      `It rests on ${counted(draws, `drawn ${unitOf(findings)}`)}, and the table's hash is ${tableHash}.`,
      ...caveatsOf(findings),
    ].join(' '),
    notChecked.length > 0 && `Not checked:${items(notChecked)}`,
    NOT_PROVED,
  ]
    .filter(Boolean)
    .join('\n\n');
}
