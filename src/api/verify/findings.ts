// What an attempt has found, whatever its kind of claim, and the same in plain words.

import { capitalised, counted, listed, percent, printable, quoted } from '../../base/wording.ts';
import type { ClassOf } from '../../certify/audit/frozen-rows.ts';
import { withRenamedClasses } from '../../certify/audit/metrics.ts';
import { isRowMean } from '../../certify/audit/tag-scores.ts';
import type { Range } from '../../certify/audit/total.ts';
import type { About } from '../../certify/claims/claim.ts';
import { gainOf } from '../../certify/claims/gain.ts';
import { coveredRecords } from '../../certify/claims/matches.ts';
import { asShareOf, type Share, sharesOf } from '../../certify/claims/shares.ts';
import { withEqualInputs } from '../../data/dataset/equal-inputs.ts';
import { ClassNames } from '../../data/journal/class-names.ts';
import { betterBy, type Comparison } from '../../interview/courses/comparison.ts';
import type { Certificate, Claim, Target } from '../../rule/certificate.ts';
import {
  assumptions,
  caveats,
  describeLabeller,
  describePoint,
  describeRange,
  describeRecords,
  describeTargets,
  exactPercent,
  metricName,
} from '../../rule/describe-certificate.ts';
import { shareRows, signedPoints } from '../describe-measures.ts';
import { matchesOf } from './matches.ts';
import { isRetracted, type Replay } from './replay.ts';

export interface Findings {
  readonly about: About;
  /** Nothing more is told of an attempt that is unfinished or withdrawn. */
  readonly standing: 'certified' | 'measured' | 'not certified' | 'unfinished' | 'withdrawn';
  /** For a count or a comparison it has no claims, and only says what was drawn. */
  readonly certificate: Certificate;
  readonly shares?: readonly Share[];
  /** The new rule's accuracy less the old one's. */
  readonly gain?: Range;
  readonly better?: Comparison['better'];
}

/** What is drawn. */
export const unitOf = (findings?: Findings): string => (findings?.about === 'matches' ? 'record' : 'row');

/** Gives the name that a class of the attempt now has. A rule that was given to audit keeps its own. */
export function namingOf({ attempt, log }: Replay): (name: string) => string {
  const { record, at } = attempt.state;
  const renamed = (name: string): string => (record.by === 'audit' ? name : log.renamed(name, at));
  const known = [...attempt.claim.classes, ...(record.declaredClasses ?? [])].map(renamed);
  const names = new ClassNames(
    known,
    Array.from(attempt.labels.values(), (label) => label && renamed(label)),
    log.scheme,
  );
  return (name) => names.nameOf(renamed(name));
}

/** What a labelled table holds. */
export function labelledRows(replay: Replay): { labelOf: ClassOf; isAnswered(row: number): boolean } {
  const [{ attempt, log }, nameOf] = [replay, namingOf(replay)];
  const own = log.answersOf(attempt.source);
  const entries = attempt.state.record.askOnce ? withEqualInputs(own, attempt.dataset) : own;
  const answers = new Map(Array.from(entries, ([row, entry]) => [row, log.labelOf(entry)]));
  const names = new ClassNames(
    [...attempt.claim.classes.map(nameOf), ...(attempt.state.record.declaredClasses ?? [])],
    answers.values(),
    log.scheme,
  );
  const { classOf } = attempt.sequence.chosen.predictions;
  function labelOf(row: number): string | undefined {
    const [answer, predicted] = [answers.get(row), classOf(row)];
    return answer === undefined ? predicted && nameOf(predicted) : names.nameOf(answer);
  }
  return { labelOf, isAnswered: (row) => answers.get(row) !== undefined };
}

export function findingsOf(replay: Replay): Findings {
  const [{ attempt }, nameOf] = [replay, namingOf(replay)];
  const [about, { record }, found] = [attempt.claim.about, attempt.state, attempt.certificate()];
  // A run that gave an attempt up went on learning, so its target is still open.
  const isOpenAgain = attempt.state.isAbandoned && found.verdict === 'missed';
  const matches = matchesOf(replay);
  const certificate: Certificate = {
    ...found,
    ...(matches && coveredRecords(matches.records, matches.reviewed, matches.claim.scope)),
    ...(isOpenAgain && { verdict: 'undecided' }),
    claims: withRenamedClasses(found.claims, nameOf),
  };
  // A count shows no prediction, so it has no mistakes to keep back.
  const isOpen = about === 'shares' ? found.draws === 0 && attempt.settled.length < found.rows : !attempt.isClosed;
  if (isOpen || isRetracted(attempt)) {
    const claims = certificate.claims.map((claim) => ({ ...claim, lower: 0, upper: 1 }));
    const verdict = found.verdict && 'undecided';
    return { about, standing: isOpen ? 'unfinished' : 'withdrawn', certificate: { ...certificate, verdict, claims } };
  }
  return {
    about,
    standing: found.verdict === undefined ? 'measured' : found.verdict === 'met' ? 'certified' : 'not certified',
    certificate,
    ...(about === 'shares' && { shares: sharesOf(attempt, nameOf, record.classes) }),
    ...(about === 'gain' && { gain: asShareOf(gainOf(attempt), found.rows), better: betterBy(gainOf(attempt)) }),
  };
}

/** Such as "at least 95%". A target that was met stands for its bounds. */
export function amountOf(
  claim: Pick<Claim, 'estimate' | 'lower' | 'upper'> & Partial<Target>,
  isMet: boolean = false,
): string {
  const { metric, target = 0, estimate, lower, upper } = claim;
  if (isMet) return `${metric === 'false-positive-rate' ? 'at most' : 'at least'} ${exactPercent(target)}`;
  if (estimate === undefined) return describeRange(claim);
  return upper - lower > 0.0002 ? `about ${describePoint(claim)} (${describeRange(claim)})` : describePoint(claim);
}

export function plainClaims({ about, certificate: { claims, verdict, coverage } }: Findings): string {
  const [who, s] =
    about === 'guesses' ? ['the guesses', ''] : [about === 'table' ? 'the labelled table' : 'the rule', 's'];
  const clauses = claims.map((claim) => {
    const [amount, name] = [amountOf(claim, verdict === 'met'), quoted(claim.class ?? '')];
    if (about === 'matches')
      return `${amount} of ${claim.metric === 'precision' ? 'the matches that a record is given are right' : "a record's true matches are found"}`;
    if (isRowMean(claim)) return `${who} reach${s && 'es'} a ${metricName(claim)} of ${amount}`;
    return {
      accuracy: `${who} give${s} ${claim.tags ? 'exactly the right tags' : 'the right class'} to ${amount} of the rows`,
      precision: `${amount} of the rows that ${who} call${s} ${name} are truly in that class`,
      recall: `${who} find${s} ${amount} of the rows that are truly ${name}`,
      'false-positive-rate': `${who} wrongly call${s} ${amount} of the other rows ${name}`,
      f1: `${who} reach${s && 'es'} an F1 score of ${amount} for ${name}`,
    }[claim.metric];
  });
  const opening =
    about === 'matches' ? 'on average, ' : coverage === undefined ? '' : 'leaving out the rows that get no class, ';
  return capitalised(`${opening}${clauses.join(', and ')}.`);
}

/** The claim in a plain sentence. */
export function headlineOf(findings: Findings): string {
  const { standing, shares = [], gain, certificate } = findings;
  const targets = certificate.verdict && describeTargets(certificate.claims);
  if (standing === 'unfinished') return 'The audit is unfinished, so nothing is claimed yet.';
  if (standing === 'withdrawn') return 'An answer or a class was changed after the audit, so its claim is withdrawn.';
  if (standing === 'not certified')
    return `The target of ${targets} was ${certificate.verdict === 'missed' ? 'missed' : 'not shown to be met'}.`;
  if (gain) {
    const verdict = findings.better ? `The ${findings.better} rule is better` : 'Neither rule is shown to be better';
    return `${verdict}: the new one's accuracy differs from the old one's by ${signedPoints(gain)}.`;
  }
  if (findings.about !== 'shares') return plainClaims(findings);
  const [, ...lines] = shareRows(shares, certificate.rows);
  const largest = lines
    .slice(0, shares.length > 3 ? 1 : 3)
    .map(([name, share, range]) => `${range === 'exact' ? share : `about ${share} (${range})`} are ${quoted(name)}`);
  const opening =
    shares.length > 3 ? `The rows fall into ${counted(shares.length, 'class', 'classes')}, and` : 'Of the rows,';
  return `${opening} ${listed(largest) || 'none has a known class'}.`;
}

/** Which rows the claim is about, whose word it takes, and how sure it is. */
export function groundsOf({
  about,
  standing,
  certificate: { scope, rows, source, team, confidence, coverage, matching },
}: Findings): string {
  const where = matching
    ? describeRecords(rows, matching)
    : scope === 'file'
      ? `the ${counted(rows, 'row')} of this table`
      : 'the population that this table was sampled from at random';
  const part = coverage === undefined ? '' : ` Of the table's rows, ${percent(coverage)} get a class.`;
  const what = standing === 'certified' ? 'It' : about === 'shares' || about === 'gain' ? 'Each range' : 'Each bound';
  const sure =
    standing === 'unfinished' || standing === 'withdrawn'
      ? ''
      : ` ${what} holds with ${exactPercent(confidence)} confidence.`;
  return printable(
    `This is about ${where}, judged by the answers of ${describeLabeller({ source, team })}.${sure}${part}`,
  );
}

/** What a replay of the files cannot show. */
export const NOT_PROVED =
  'It does not prove that the answers are right or came from that source, that nobody tried other seeds or journals and kept the best, or that the files were not made up together. The hashes notice an edit, and are no signature.';

export function caveatsOf({ certificate }: Findings): string[] {
  return [assumptions({ askOnce: certificate.askOnce }).trim(), ...caveats(certificate)].filter(Boolean).map(printable);
}
