import { argMax } from '../../../base/math/dense.ts';
import type { RuleClass } from '../../../rule/rule.ts';
import { MEANING, NUMBERS, RULE } from '../settings.ts';
import { type CardEntry, Scorecard } from './scorecard.ts';
import type { TrainingRows } from './training-rows.ts';

export interface Sizing {
  readonly maxTokens: number | undefined;
  readonly isCard: boolean;
  /**
   * The length applies when there is no `maxTokens`. A `short` rule is pruned where that costs little, and a `full` one
   * is never pruned. A `fine` one is not pruned either, and has a smaller penalty for each token.
   */
  readonly length: 'short' | 'full' | 'fine';
}

/** Fits whole points to the training rows by adding, adjusting and dropping tokens. */
export function distil(training: TrainingRows, { maxTokens, isCard, length }: Sizing): RuleClass[] {
  const isFine = length === 'fine' && maxTokens === undefined;
  const card = new Scorecard(training, RULE.pointPrice * (isFine ? MEANING.pointDiscount : 1));
  const doubt = teacherErrors(training);
  const { shortLength } = isCard ? NUMBERS : RULE;
  // A limit over the short length asks for a longer rule.
  const discount = Math.min(1, shortLength / (maxTokens ?? shortLength));
  const isShort = length === 'short' && maxTokens === undefined && !isCard;
  const price = doubt * (isFine ? RULE.finePrice : isShort ? RULE.shortPrice : RULE.fullPrice * discount);
  const entries = grow(card, training, price, maxTokens === undefined ? Infinity : 2 * maxTokens);
  if (maxTokens !== undefined) return writeClasses(training, card, cutBack(card, entries, maxTokens));
  return length === 'short' ? shortened(training, card, entries, shortLength) : writeClasses(training, card, entries);
}

/** Halves the rule down to `shortLength`, for as long as the teacher expects it to lose little. */
function shortened(training: TrainingRows, card: Scorecard, entries: CardEntry[], shortLength: number): RuleClass[] {
  const error = card.expectedError();
  // A teacher that expects many errors is surer of its rare words than it should be, so it overstates what they are worth.
  const mostError = error + Math.max(RULE.tolerance, (2 * error) ** 2);
  let classes = writeClasses(training, card, entries);
  for (let kept = entries; kept.length > shortLength; ) {
    kept = cutBack(card, kept, shortLength * 2 ** (Math.ceil(Math.log2(kept.length / shortLength)) - 1));
    if (card.expectedError() > mostError) break;
    classes = writeClasses(training, card, kept);
  }
  return classes;
}

/** The rows that the teacher expects itself to get wrong, and one more, since it is never certain. */
function teacherErrors({ weights, beliefs, classes }: TrainingRows): number {
  return weights.reduce((errors, weight, row) => {
    const chances = beliefs.subarray(row * classes.length, (row + 1) * classes.length);
    return errors + weight * (1 - chances[argMax(chances)]);
  }, 1);
}

/** Each round of forward selection halves the gain that a token needs, so the most useful tokens enter first. */
function grow(
  card: Scorecard,
  { given, classes, isPinned, isFunctionWord }: TrainingRows,
  price: number,
  limit: number,
): CardEntry[] {
  let entries: CardEntry[] = Array.from(given, ([token, owner]) => ({ token, owner, points: 0, hinted: true })).filter(
    ({ token }) => !isPinned(token),
  );
  for (const entry of entries) card.setPoints(entry, 1);
  entries = adjust(card, adjust(card, entries, price), price);
  for (let bar = Infinity, lastRounds = 0; lastRounds < 2; ) {
    const { owners, gains } = card.prospects();
    bar = Math.max(price, Math.min(bar, gains[argMax(gains)] ?? 0) / 2);
    const listed = new Set(entries.map(({ token, owner }) => token * classes.length + owner));
    const promising: number[] = [];
    for (let token = 0; token < gains.length; token++) if (gains[token] > bar / 2) promising.push(token);
    for (const token of promising.sort((left, right) => gains[right] - gains[left])) {
      if (entries.length >= limit) break;
      if (listed.has(token * classes.length + owners[token]) || isPinned(token)) continue;
      // Words with content get the first chance to do the same work.
      if (bar > price && isFunctionWord(token)) continue;
      const entry = { token, owner: owners[token], points: 0 };
      const { points, gain } = card.bestPoints(entry);
      if (gain < bar) continue;
      card.setPoints(entry, points);
      entries.push(entry);
    }
    if (bar === price || entries.length >= limit) lastRounds++;
    entries = adjust(card, entries, price);
  }
  return entries;
}

/** Gives each entry its best points, and drops those whose gain no longer exceeds their penalty. */
function adjust(card: Scorecard, entries: CardEntry[], price: number): CardEntry[] {
  card.refitStarts();
  for (const entry of entries) {
    card.setPoints(entry, card.bestPoints(entry).points);
    if (!entry.hinted && -card.gain(entry, 0) < price) card.setPoints(entry, 0);
  }
  card.refitStarts();
  return entries.filter(({ points }) => points > 0);
}

/** Backward elimination. Two entries may each look useless only because of the other, so each is weighed again before it goes. */
function cutBack(card: Scorecard, entries: CardEntry[], limit: number): CardEntry[] {
  let kept = entries;
  while (kept.length > limit) {
    const ranked = mostUsefulFirst(card, kept);
    const count = Math.min(kept.length - limit, Math.ceil(kept.length / 4));
    const [last, ...others] = ranked.slice(-count).reverse();
    const bar = -card.gain(ranked[Math.max(0, ranked.length - count - 1)], 0);
    card.setPoints(last, 0);
    for (const entry of others) if (-card.gain(entry, 0) <= bar) card.setPoints(entry, 0);
    kept = adjust(
      card,
      ranked.filter(({ points }) => points > 0),
      0,
    );
  }
  return kept;
}

/** Hinted entries come before all others, so they are the last to be cut. */
function mostUsefulFirst(card: Scorecard, entries: readonly CardEntry[]): CardEntry[] {
  return entries
    .map((entry) => ({ entry, worth: -card.gain(entry, 0) }))
    .sort(
      (left, right) =>
        Number(right.entry.hinted ?? false) - Number(left.entry.hinted ?? false) || right.worth - left.worth,
    )
    .map(({ entry }) => entry);
}

/** Ties go to the class listed first, so listing classes by the fraction cut from their start changes no decision. */
function writeClasses(training: TrainingRows, card: Scorecard, entries: readonly CardEntry[]): RuleClass[] {
  const decided = card.rowsDecidedBy(entries);
  const ranked = mostUsefulFirst(card, entries).sort(
    (left, right) => (decided.get(right) ?? 0) - (decided.get(left) ?? 0),
  );
  const least = card.starts.reduce((lowest, start) => Math.min(lowest, start));
  return training.classes
    .map((name, owner) => ({ name, owner, start: card.starts[owner] - least }))
    .sort((left, right) => (right.start % 1) - (left.start % 1))
    .map(({ name, owner, start }) => ({
      name,
      start: Math.floor(start),
      tokens: ranked
        .filter((entry) => entry.owner === owner)
        .map(({ token, points }) => ({ ...training.tokenOf(token), points })),
    }));
}
