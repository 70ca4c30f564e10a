import { counted, listed, percent, printable, quoted, wholeNumber } from '../common/wording.ts';
import type { Aim, Certificate, Claim } from './certificate.ts';
import { hashOfRule } from './kinds.ts';
import type { Rule } from './rule.ts';

/** Exact, since rounding could overstate a bound. */
export function exactPercent(share: number): string {
  return `${Number((100 * share).toPrecision(12))}%`;
}

function nameOf({ metric, class: positive }: Aim): string {
  const name = metric === 'false-positive-rate' ? 'false-positive rate' : metric;
  return positive === undefined ? name : `${name} for ${quoted(positive)}`;
}

/** Such as: precision for "spam" of at least 95%. With `verb`, a clause. */
export function describeTarget(aim: Aim, verb: string = 'of'): string {
  return `${nameOf(aim)} ${verb} ${aim.metric === 'false-positive-rate' ? 'at most' : 'at least'} ${exactPercent(aim.target ?? 0)}`;
}

export function describeBounds(claim: Claim): string {
  const { lower, upper } = claim;
  const range = lower === upper ? exactPercent(lower) : `between ${exactPercent(lower)} and ${exactPercent(upper)}`;
  return `${nameOf(claim)} is ${lower === 0 && upper === 1 ? 'unknown' : range}`;
}

function describeSource(source: string): string {
  const [kind] = source.split(':');
  const detail = source.slice(kind.length + 1);
  if (source === 'person') return 'a person';
  if (kind === 'column') return `the column ${quoted(detail)}`;
  if (kind === 'function') return 'an unnamed function';
  if (kind === 'command') return 'a command';
  if (kind === 'llm')
    return `the model ${quoted(detail.replace(/:[0-9a-f]{16}$/, ''))} with its prompt (so this is agreement with that model)`;
  return quoted(source);
}

/** A sentence that a person could put in a review, and any caveats. */
export function describeCertificate(certificate: Certificate): string {
  return printable([claimSentence(certificate), ...caveats(certificate)].join(' '));
}

function caveats({ scope, isFresh, declaredClasses, respelt, skips, isTable }: Certificate): string[] {
  const freshness = isFresh
    ? "The rule's sketch of the rows that taught it shows no overlap with this sample."
    : 'This holds only if the sample had no part in making the rule, which could not be checked: the rule has no sketch of the rows that taught it.';
  return [
    scope === 'population' && freshness,
    declaredClasses && `It counts ${listed(declaredClasses.map(quoted))} as different classes.`,
    respelt &&
      `It takes ${listed(respelt.map(quoted), 4)} for other spellings of the rule's classes, and fails if they are not.`,
    skips &&
      `The source skipped ${counted(skips, isTable ? 'row' : 'drawn row')}, and a skip counts as an error wherever it could be one.`,
  ].filter((sentence) => typeof sentence === 'string');
}

function tableSentence({
  verdict,
  confidence,
  claims,
  attempt,
  draws,
  rows,
  answered = 0,
  source,
}: Certificate): string {
  const where = `in this table of ${counted(rows, 'row')}, as labelled by ${describeSource(source)}`;
  const drawn = `${wholeNumber(draws)} of them drawn at random${attempt ? `; attempt ${attempt}` : ''}`;
  const how = `with ${exactPercent(confidence)} confidence (the source answered ${wholeNumber(answered)}, ${drawn})`;
  const targets = (verb?: string): string => listed(claims.map((claim) => describeTarget(claim, verb)));
  if (verdict === 'met') return `Certified: ${where}, the labels' ${targets('is')}, ${how}.`;
  return `Not certified, since the target of ${targets()} is undecided: ${where}, the labels' ${listed(claims.map(describeBounds))}, ${how}.`;
}

function claimSentence(certificate: Certificate): string {
  if (certificate.isTable) return tableSentence(certificate);
  const { verdict, confidence, scope, claims, attempt, draws, rows, source, coverage, majorityShare } = certificate;
  const table = `the ${counted(rows, 'row')} of the audited file`;
  const whole =
    scope === 'file' ? `on ${table} only` : `on the whole population that ${table} were sampled from at random`;
  const covered =
    coverage === undefined ? '' : `, counting only the ${percent(coverage)} on which the rule does not abstain`;
  const where = `${whole}${covered}, as labelled by ${describeSource(source)}`;
  const details = [`${counted(draws, 'row')} drawn at random`, attempt && `attempt ${attempt}`];
  if (majorityShare !== undefined) details.push(`they put the commonest class at about ${percent(majorityShare)}`);
  const how = `with ${exactPercent(confidence)} confidence${verdict === 'met' ? '' : ' for each bound'} (${details.filter(Boolean).join('; ')})`;
  if (verdict === 'met')
    return `Certified: ${where}, this rule's ${listed(claims.map((claim) => describeTarget(claim, 'is')))}, ${how}.`;
  const found = `${where}, this rule's ${listed(claims.map(describeBounds))}, ${how}.`;
  if (verdict === undefined) return `Audited: ${found}`;
  const outcome = verdict === 'missed' ? 'was missed' : 'is undecided';
  return `Not certified, since the target of ${listed(claims.map((claim) => describeTarget(claim)))} ${outcome}: ${found}`;
}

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
