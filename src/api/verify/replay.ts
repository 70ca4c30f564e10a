// Finds the attempt that some files are about, and replays it with no source.

import { InputError, option } from '../../base/messages.ts';
import { listed, quoted } from '../../base/wording.ts';
import { Attempt } from '../../certify/audit/attempt.ts';
import { AttemptRegister } from '../../certify/audit/attempt-register.ts';
import type { Dataset, DatasetPlan } from '../../data/dataset/dataset.ts';
import { LABELLED_BY } from '../../data/dataset/shown-columns.ts';
import type { AnswerLog, AttemptState } from '../../data/journal/answer-log.ts';
import { logUnder } from '../../data/journal/answer-policy.ts';
import type { AttemptRecord, JournalRecord, RunRecord } from '../../data/journal/record.ts';
import { reviewScopeIn } from '../../data/records/match-answers.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { encoderOf, inputOf } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { isStale, sourceNamed } from '../../rule/source.ts';
import type { KeyedValue } from '../../rule/value-keys.ts';
import { checkEncoder, type Embed, vectorSupplier } from '../encoding.ts';
import { impliedInput, planFor } from '../inputs.ts';

/** How a table is read again as an attempt's run read it. It may lack the column that answered. */
export interface Rereading
  extends Pick<DatasetPlan, 'input' | 'classes' | 'guess' | 'idColumn' | 'answerColumn' | 'vectorColumn' | 'encoder'>,
    Pick<RunRecord, 'sample'> {
  readonly identityColumns: readonly string[];
  readonly keyedValues?: readonly KeyedValue[];
  readonly seed: number;
  /** It is set for a claim about matches. */
  readonly reviewScope?: string;
}

export interface Files {
  readonly journal: readonly JournalRecord[];
  readonly rule?: Rule;
  /** The id of the attempt that is meant. */
  readonly claim?: number;
  read(rereading: Rereading): Dataset | Promise<Dataset>;
  /** Gives the encoder of a model that names one. */
  embedFor(model: Rule): Promise<Embed | undefined>;
}

/** An attempt, with the log that it reads. */
export interface Replay {
  readonly attempt: Attempt;
  readonly log: AnswerLog;
}

const ruleIn = ({ claim }: AttemptRecord): Rule | undefined => ('rule' in claim ? claim.rule : undefined);

const isAttemptOf = (certificate: Certificate, record: AttemptRecord): boolean =>
  ruleIn(record) !== undefined &&
  certificate.attempt === record.number &&
  certificate.tableHash === record.tableHash &&
  certificate.source === record.source &&
  String(certificate.claims.map(({ metric }) => metric)) === String(record.targets.map(({ metric }) => metric));

/** The last run that worked on an attempt. Its terms say which answers count. */
function runOf(journal: readonly JournalRecord[], record: AttemptRecord): RunRecord {
  const last = journal.findLastIndex((one) => one === record || ('attempt' in one && one.attempt === record.id));
  return journal.slice(0, last).findLast((one) => one.type === 'columns') ?? { type: 'columns', columns: [] };
}

function rereadingOf(journal: readonly JournalRecord[], record: AttemptRecord): Rereading {
  const [{ columns, id, classes = [], sample }, rule] = [runOf(journal, record), ruleIn(record)];
  return {
    input: rule ? inputOf(rule) : impliedInput(journal),
    ...(rule && planFor(rule)),
    identityColumns: columns,
    idColumn: id,
    answerColumn: /^column:(.*)/s.exec(record.source)?.[1],
    guess: record.guess,
    classes,
    sample,
    seed: record.scope === 'population' ? record.seed : 0,
    reviewScope: reviewScopeIn(journal, record),
  };
}

/**
 * The attempt that is named or that gave the rule's certificate, or else the latest on this table. A sentence says why
 * there is no such attempt.
 */
export async function replay(files: Files): Promise<Replay | string> {
  const [{ journal }, certificate] = [files, files.rule?.certificate];
  const named = journal.filter((record) => record.type === 'attempt').filter(({ id }) => id === (files.claim ?? id));
  const records = named.filter((record) => !certificate || isAttemptOf(certificate, record)).reverse();
  if (files.claim !== undefined && records.length === 0)
    return `The journal has no claim ${files.claim}${named.length > 0 ? " that gave the rule's certificate" : ''}.`;
  if (records.length === 0)
    return certificate ? "The journal has no attempt that gave the rule's certificate." : 'The journal has no audit.';
  let read: { readonly key: string; readonly dataset: Dataset } | undefined;
  let refusal: InputError | undefined;
  for (const record of records) {
    const rereading = rereadingOf(journal, record);
    const key = JSON.stringify(rereading);
    try {
      if (read?.key !== key) read = { key, dataset: await files.read(rereading) };
    } catch (error) {
      // An earlier attempt may have been on a table with other columns.
      if (!(error instanceof InputError)) throw error;
      refusal ??= error;
    }
    if (read?.key !== key || read.dataset.identities.tableHash() !== record.tableHash) continue;
    // Whoever gives a labelled table means the claim about its labels, though a later job may have used the journal.
    const isLabelling = ({ claim, tableHash }: AttemptRecord): boolean =>
      claim.kind === 'table' && tableHash === record.tableHash;
    if (isLabelling(record) || !read.dataset.columns.includes(LABELLED_BY) || !records.some(isLabelling))
      return replayOn(read.dataset, record, files);
  }
  if (read === undefined) throw refusal;
  const [{ claim }] = records;
  if (claim.kind === 'matches')
    return `The records are not those that were audited: a record or a column was added, removed or edited. ${claim.scope.records === 'all' ? `Give ${option('column')} if match had it.` : 'Give the left table first.'}`;
  const { columns, identities } = read.dataset;
  const lacking = identities.columns.filter((column) => !columns.includes(column));
  const why =
    lacking.length > 0 ? `it has no column ${listed(lacking.map(quoted))}` : 'a row was added, removed or edited';
  const hint = records[0].scope === 'population' ? ` If a sample of it was audited, give ${option('sample')}.` : '';
  return `The table is not the one that was audited: ${why}.${hint}`;
}

async function replayOn(dataset: Dataset, record: AttemptRecord, files: Files): Promise<Replay | string> {
  const [{ journal }, rule, stated] = [dataset, ruleIn(record), files.rule?.certificate];
  const encoder = rule && encoderOf(rule);
  if (rule && encoder?.name !== undefined)
    await vectorSupplier(dataset, await checkEncoder(encoder, await files.embedFor(rule)))({ rows: 'all' });
  if (encoder && record.vectorsHash !== dataset.vectors?.hash())
    return "The rows' vectors are not those that the model was audited with.";

  const { classes, shown = [], setup } = runOf(files.journal, record);
  const { log } = logUnder(dataset, {
    source: sourceNamed(record.source),
    question: record.question,
    classes,
    shown,
    setup,
  });
  const [at, register] = [files.journal.indexOf(record), new AttemptRegister(dataset, log, record)];
  const stateIn = ({ attempts }: AnswerLog): AttemptState => attempts.find((one) => one.at === at) as AttemptState;
  if (isStale(stateIn(log).record.source)) return 'The attempt is not for the question that its source was asked.';
  const claim = register.claimOf(record);
  const attemptIn = (some: AnswerLog): Attempt => new Attempt(stateIn(some), dataset, some, claim);
  const own = attemptIn(log);
  // Undoing a correction restores an earlier attempt's certificate, as it does in a run.
  const isAlike = (other: AttemptState): boolean =>
    claim.about === 'table' || JSON.stringify(other.record.claim) === JSON.stringify(record.claim);
  const isChosen = stated !== undefined || files.claim !== undefined;
  const restored = isChosen ? undefined : register.current({ ...record, about: claim.about }, isAlike);
  const latest = restored?.isMet && restored.state !== own.state ? restored : own;
  const fits = ({ isClosed, sequence }: Attempt): boolean =>
    isClosed && (!stated || sequence.drawn.length === stated.draws);
  const isUnfinished = !stated && latest.ownEntries.some((entry) => log.isSecret(entry));
  if (latest !== own || isUnfinished || isRetracted(latest) || fits(latest)) return { attempt: latest, log };
  // A claim is made each time that its attempt closes, and later answers may have taken the draw further.
  const closings = journal.flatMap((one, place) =>
    one.type === 'close' && one.attempt === record.id ? place + 1 : [],
  );
  for (const place of closings.reverse()) {
    const earlier = log.before(place);
    const attempt = attemptIn(earlier);
    if (fits(attempt)) return { attempt, log: earlier };
  }
  return { attempt: latest, log };
}

/** Whether a correction has withdrawn a certificate, or has changed the answers that mere bounds rest on. */
export const isRetracted = (attempt: Attempt): boolean =>
  attempt.isWithdrawn || (!attempt.sequence.verdict && attempt.claim.about !== 'shares' && attempt.isSpoiled);
