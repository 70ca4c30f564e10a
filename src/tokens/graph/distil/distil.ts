import type { RuleClass } from '../../../rule/rule.ts';
import { type Entry, Scorecard } from './scorecard.ts';
import type { TrainingRows } from './training-rows.ts';

/** What a token must gain, in nats, to earn its place. */
const TOKEN_PRICE = 1;
/** Each round admits tokens that gain this share of what the last round asked, so the most useful come first. */
const BAR_DECAY = 0.5;
const FINAL_ROUNDS = 3;
/** Under a limit the rule grows to this multiple of it, and is then cut back. */
const OVERSHOOT = 1.5;

/** Fits whole points to the training rows by adding, adjusting and dropping tokens. */
export function distil(training: TrainingRows, maxTokens = Infinity): RuleClass[] {
  const card = new Scorecard(training);
  let entries: Entry[] = Array.from(training.given, ([token, owner]) => ({ token, owner, points: 0, hinted: true }));
  for (const entry of entries) card.setPoints(entry, 1);
  for (let step = 0; step < 4; step++) card.refitStarts();
  for (const entry of entries) card.setPoints(entry, card.bestPoints(entry).points);
  let bar = Infinity;
  for (let finalRounds = 0; finalRounds < FINAL_ROUNDS; ) {
    const { owners, gains } = card.prospects();
    const greatest = gains.reduce((most, gain) => Math.max(most, gain), 0);
    bar = Math.max(TOKEN_PRICE, Math.min(bar, greatest) * BAR_DECAY);
    const listed = new Set(entries.map(({ token, owner }) => token * training.classes.length + owner));
    const promising: number[] = [];
    for (let token = 0; token < gains.length; token++) if (gains[token] > bar / 2) promising.push(token);
    for (const token of promising.sort((left, right) => gains[right] - gains[left])) {
      if (entries.length >= maxTokens * OVERSHOOT) break;
      if (training.given.has(token) || listed.has(token * training.classes.length + owners[token])) continue;
      const entry = { token, owner: owners[token], points: 0 };
      const { points, gain } = card.bestPoints(entry);
      if (gain < bar) continue;
      card.setPoints(entry, points);
      entries.push(entry);
    }
    if (bar === TOKEN_PRICE || entries.length >= maxTokens * OVERSHOOT) finalRounds++;
    entries = cutBack(card, adjust(card, entries), finalRounds > 0 ? maxTokens : Infinity);
  }
  return writeClasses(training, card, entries);
}

/** Gives each entry its best points, and drops those that no longer earn their place. */
function adjust(card: Scorecard, entries: Entry[]): Entry[] {
  card.refitStarts();
  for (const entry of entries) {
    card.setPoints(entry, card.bestPoints(entry).points);
    if (!entry.hinted && -card.gain(entry, 0) < TOKEN_PRICE) card.setPoints(entry, 0);
  }
  card.refitStarts();
  return entries.filter(({ points }) => points > 0);
}

/** Drops the least useful entries a few at a time, since two may each look idle only because of the other. */
function cutBack(card: Scorecard, entries: Entry[], limit: number): Entry[] {
  let kept = entries;
  while (kept.length > limit) {
    const ranked = mostUsefulFirst(card, kept);
    for (const entry of ranked.splice(-Math.ceil((kept.length - limit) / 3))) card.setPoints(entry, 0);
    kept = adjust(card, ranked);
  }
  return kept;
}

/** Hinted entries come before all others, so they are the last to be cut. */
function mostUsefulFirst(card: Scorecard, entries: readonly Entry[]): Entry[] {
  return entries
    .map((entry) => ({ entry, worth: -card.gain(entry, 0) }))
    .sort(
      (left, right) =>
        Number(right.entry.hinted ?? false) - Number(left.entry.hinted ?? false) || right.worth - left.worth,
    )
    .map(({ entry }) => entry);
}

/** Ties go to the class listed first, so listing classes by the fraction cut from their start changes no decision. */
function writeClasses(training: TrainingRows, card: Scorecard, entries: readonly Entry[]): RuleClass[] {
  const ranked = mostUsefulFirst(card, entries);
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
