import { counted, listed, percent, printable, quoted, wholeNumber } from '../base/wording.ts';
import type { Certificate, Claim, MatchScope, Target, TeamSummary } from './certificate.ts';
import { hashOfRule } from './kinds.ts';
import type { Rule } from './rule.ts';
import { describeSource, sourceNamed } from './source.ts';

/** Exact, since rounding could overstate a bound. */
export function exactPercent(share: number): string {
  return `${Number((100 * share).toPrecision(12))}%`;
}

export function metricName({ metric, class: positive, tags }: Target): string {
  const name = metric === 'false-positive-rate' ? 'false-positive rate' : metric === 'f1' ? 'F1' : metric;
  if (tags && positive === undefined) return metric === 'accuracy' ? 'accuracy on whole rows' : `mean ${name} per row`;
  return positive === undefined ? name : `${name} for ${quoted(positive)}`;
}

/** Such as: precision for "spam" of at least 95%. With `verb`, a clause. */
function describeTarget(target: Target, verb: string = 'of'): string {
  return `${metricName(target)} ${verb} ${target.metric === 'false-positive-rate' ? 'at most' : 'at least'} ${exactPercent(target.target ?? 0)}`;
}

export function describeTargets(targets: readonly Target[], verb?: string): string {
  return listed(targets.map((target) => describeTarget(target, verb)));
}

/** A range in whole points, rounded outward. It has decimals only if it is narrow, or if they say which side of a target it is on. */
export function describeRange({ lower, upper, target }: Pick<Claim, 'lower' | 'upper' | 'target'>): string {
  const rounded = (scale: number): number[] => [
    Math.floor(scale * lower + 1e-7) / scale,
    Math.ceil(scale * upper - 1e-7) / scale,
  ];
  const holdsTarget = ([low, high]: number[]): boolean => target !== undefined && low < target && target < high;
  const isEnough = (scale: number): boolean =>
    scale * (upper - lower) >= 3 && holdsTarget(rounded(scale)) === holdsTarget([lower, upper]);
  const [low, high] = rounded([100, 1000].find(isEnough) ?? 10_000).map(exactPercent);
  return low === high ? low : `${low} to ${high}`;
}

/** An estimate has a decimal only beside a narrow range, or where it would otherwise read as none or all. */
export function describePoint({ estimate = 0, lower, upper }: Pick<Claim, 'estimate' | 'lower' | 'upper'>): string {
  const isFine = upper - lower < 0.03 || Math.min(estimate, 1 - estimate) < 0.01;
  return `${Number((100 * estimate).toFixed(isFine ? 1 : 0))}%`;
}

/** Such as: accuracy is 174 of 200, 87% (81% to 92%). */
export function describeBounds(claim: Claim): string {
  const { estimate, count, of, lower, upper } = claim;
  if (estimate === undefined)
    return `${metricName(claim)} is ${lower === 0 && upper === 1 ? 'unknown' : describeRange(claim)}`;
  const counts = count === undefined || of === undefined ? 'about ' : `${wholeNumber(count)} of ${wholeNumber(of)}, `;
  return `${metricName(claim)} is ${counts}${describePoint(claim)}${upper - lower > 0.0002 ? ` (${describeRange(claim)})` : ''}`;
}

/** A sentence that a person could put in a review, and any caveats. */
export function describeCertificate(certificate: Certificate): string {
  return printable([claimSentence(certificate) + assumptions(certificate), ...caveats(certificate)].join(' '));
}

/** What was asked and assumed, as sentences that follow a claim. */
export function assumptions({ question, askOnce }: Pick<Certificate, 'question' | 'askOnce'>): string {
  const once = ' It assumes that the source always answers equal inputs alike, and takes one answer for all such rows.';
  return `${question ? ` The question was “${question}”.` : ''}${askOnce ? once : ''}`;
}

/** Whose labels a result is judged by. */
export function describeLabeller({ source, team }: Pick<Certificate, 'source' | 'team'>): string {
  return team?.people.length ? `the team of ${listed(team.people.map(quoted))}` : describeSource(sourceNamed(source));
}

/** A certificate keeps the team's record as it stood `then`, and a disagreement may have been decided since. */
export function teamSentences(
  { overlaps, agreed, undecided, alpha, setAside }: TeamSummary,
  when: 'now' | 'then' = 'now',
): string[] {
  const figure = (value: number, round: (value: number) => number): string =>
    (round(Number((100 * value).toFixed(6))) / 100).toFixed(2);
  const beyondChance = alpha
    ? `, which is a Krippendorff's alpha of ${figure(alpha.estimate, Math.round)} (${figure(alpha.lower, Math.floor)} to ${figure(alpha.upper, Math.ceil)}, with 95% confidence)`
    : '';
  return [
    overlaps === 0
      ? "No row was answered by two people, so the team's agreement is not known."
      : `The team agreed on ${wholeNumber(agreed)} of the ${counted(overlaps, 'row')} that more than one person answered${beyondChance}.`,
    undecided > 0 &&
      (when === 'now'
        ? `${counted(undecided, 'disagreement is', 'disagreements are')} undecided, and ${undecided === 1 ? 'counts as a skip' : 'count as skips'}.`
        : `When the audit ended, ${counted(undecided, 'disagreement was', 'disagreements were')} undecided. Any count of skips includes such rows.`),
    setAside && `The answers of ${listed(setAside.map(quoted))} were set aside, and these figures leave them out.`,
  ].filter((sentence) => typeof sentence === 'string');
}

export function caveats(certificate: Certificate): string[] {
  const { scope, isFresh, declaredClasses, respelt, skips, about, taught, consistency, guess } = certificate;
  const freshness = certificate.isSetAside
    ? 'It was tested only on rows that were set aside before anything was learned.'
    : isFresh
      ? "The rule's sketch of the rows that taught it shows no overlap with this sample."
      : 'This holds only if the sample had no part in making the rule, which could not be checked: the rule has no sketch of the rows that taught it.';
  return [
    ...(certificate.matching ? matchCaveats(certificate.matching) : []),
    guess &&
      `The guesses are ${guess.length > 1 ? 'the vote of the columns' : 'those of the column'} ${listed(guess.map(quoted))}, and a row with none ${certificate.coverage === undefined ? 'counts as an error' : 'is left out'}.`,
    scope === 'population' && (guess ? 'This holds only if the sample had no part in shaping the guesser.' : freshness),
    declaredClasses && `It counts ${listed(declaredClasses.map(quoted))} as different classes.`,
    respelt &&
      `It takes ${listed(respelt.map(quoted), 4)} for other spellings of the rule's classes, and fails if they are not.`,
    skips &&
      `The source skipped ${counted(skips, about === 'table' ? 'row' : about === 'matches' ? 'record' : 'drawn row')}, and a skip counts as an error wherever it could be one.`,
    taught &&
      `The covered rows include ${wholeNumber(taught)} whose labels taught the rule, so it may do worse on rows that come later.`,
    ...(certificate.team ? teamSentences(certificate.team, 'then') : []),
    consistency &&
      `The claim is about the answers that the source gave. Asked again about ${counted(consistency.rows, 'row')}, it gave the same answer for ${wholeNumber(consistency.agreed)}.`,
  ].filter((sentence) => typeof sentence === 'string');
}

function claimSentence(certificate: Certificate): string {
  const { verdict, confidence, claims, attempt, draws, isWeighted, about = 'rule', answered = 0 } = certificate;
  const where = `${describeRows(certificate)}, as labelled by ${describeLabeller(certificate)}`;
  const whose = { rule: "this rule's", guesses: "the guesses'", table: "the labels'", matches: "the matches'" }[about];
  const drawn = `drawn at random${isWeighted ? ', the doubtful ones more often' : ''}`;
  const details = [
    about === 'table' || about === 'matches'
      ? `the source answered${about === 'matches' ? ' for' : ''} ${wholeNumber(answered)}, ${wholeNumber(draws)} of them ${drawn}`
      : `${counted(draws, 'row')} ${drawn}`,
    attempt && `attempt ${attempt}`,
  ];
  const how = `with ${exactPercent(confidence)} confidence${verdict === 'met' ? '' : ' for each bound'} (${details.filter(Boolean).join('; ')})`;
  if (verdict === 'met') return `Certified: ${where}, ${whose} ${describeTargets(claims, 'is')}, ${how}.`;
  const found = `${whose} ${listed(claims.map(describeBounds))}. That is ${where}, ${how}.`;
  if (verdict === undefined) return `Audited: ${found}`;
  const outcome = verdict === 'missed' ? 'was missed' : 'is undecided';
  return `Not certified, since the target of ${describeTargets(claims)} ${outcome}${draws + answered > 0 ? `: ${found}` : '.'}`;
}

/** What a claim about matches rests on, beside the answers. */
function matchCaveats({ records, looked, oneToOne }: MatchScope): string[] {
  const unseen = 'so the claim takes those to have held all its matches';
  return [
    {
      everywhere: 'For each record that it was asked about, the source could name a match among all the records.',
      lists: `The source saw only a list of each record's nearest, ${unseen}.`,
      search: `The source saw a list of each record's nearest and what it searched for, ${unseen}.`,
    }[looked],
    ...(records === 'all'
      ? ['Two records that are the same as a third count as the same, so one answer can speak for a whole cluster.']
      : []),
    ...(oneToOne ? ['It assumes that no record has two matches.'] : []),
  ];
}

export const describeRecords = (count: number, { records }: MatchScope): string =>
  `the ${counted(count, 'record')} of ${records === 'all' ? 'this' : `the ${records}`} table`;

function describeRows({ about, scope, rows, coverage, matching }: Certificate): string {
  if (matching) return `averaged over ${describeRecords(rows, matching)}`;
  if (about === 'table') return `in this table of ${counted(rows, 'row')}`;
  const table = `the ${counted(rows, 'row')} of the audited file`;
  const whole =
    scope === 'file' ? `on ${table} only` : `on the whole population that ${table} were sampled from at random`;
  return coverage === undefined
    ? whole
    : `${whole}, counting only the ${percent(coverage)} on which the rule does not abstain`;
}

export const WITHDRAWN =
  'An answer that the certificate rested on was corrected, so it is withdrawn. Undo the correction to restore it.';

export function isEditedSinceAudit(rule: Rule): boolean {
  return rule.certificate !== undefined && rule.certificate.ruleHash !== hashOfRule(rule);
}

/** What the rule's certificate says of the rule as it now stands; undefined if it has none. */
export function certificateNote(rule: Rule): string | undefined {
  if (isEditedSinceAudit(rule))
    return 'This rule was edited after its audit, so its certificate no longer applies. Audit it again.';
  return rule.certificate && describeCertificate(rule.certificate);
}

/** Says so if a table is not known to be the one that was audited. */
export function otherTableNote(
  certificate: Certificate,
  table: { readonly rowCount: number; readonly inputsHash: string },
): string | undefined {
  const { rows, inputsHash = table.inputsHash, scope } = certificate;
  if (rows === table.rowCount && inputsHash === table.inputsHash)
    return certificate.inputsHash ? undefined : 'The certificate is too old to tell whether this is the audited file.';
  const reach = scope === 'file' ? 'says nothing about these rows' : 'speaks for the population, not for any one file';
  return `The counts above are from another file than the audited one. The certificate ${reach}.`;
}
