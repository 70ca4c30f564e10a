// How well a team agrees, on the rows that more than one member answered.

import { exactRange } from '../../base/math/binomial.ts';
import { sum } from '../../base/math/dense.ts';
import type { TeamSummary } from '../../rule/certificate.ts';
import { classKey } from '../../rule/class-spelling.ts';
import { isSplit, type Rating, type Ratings } from './opinions.ts';

export interface MemberAgreement {
  readonly name: string;
  readonly answers: number;
  /** How often an answer of theirs could be set beside another's, and how often the two were the same. */
  readonly compared: number;
  readonly agreed: number;
  /** Set if they agree with the others less than those do among themselves, by more than chance explains. */
  readonly standsOut: boolean;
}

export interface Agreement extends TeamSummary {
  readonly members: readonly MemberAgreement[];
  /** The pairs of classes that members chose for one row, the commonest first. */
  readonly confusions: readonly { readonly classes: readonly [string, string]; readonly count: number }[];
}

/** The chance that alpha lies outside its range, and that some member stands out by chance. */
const DOUBT = 0.05;

const rounded = (share: number, round: (value: number) => number = Math.round): number => round(1000 * share) / 1000;

/** Two members' answers for one row. */
const pairsIn = (rating: Rating): (readonly [member: string, label: string])[][] =>
  [...rating].flatMap((one, at, all) => all.slice(0, at).map((other) => [other, one]));

/**
 * Krippendorff's alpha for nominal classes: one less the disagreement that was seen, as a share of what chance would give.
 * The range is Clopper and Pearson's for what was seen. A bootstrap would have no width while nobody has disagreed.
 */
export function alphaOf(shared: readonly Rating[]): TeamSummary['alpha'] {
  const counts = new Map<string, number>();
  for (const label of shared.flatMap((rating) => [...rating.values()]))
    counts.set(classKey(label), (counts.get(classKey(label)) ?? 0) + 1);
  if (counts.size < 2) return undefined;
  const total = sum([...counts.values()]);
  const byChance = (total ** 2 - sum(Array.from(counts.values(), (count) => count ** 2))) / (total * (total - 1));
  const splitPairs = (rating: Rating): number =>
    pairsIn(rating).filter((pair) => isSplit(pair.map(([, label]) => label))).length;
  const seen = sum(shared.map((rating) => (2 * splitPairs(rating)) / (rating.size - 1))) / total;
  const [least] = exactRange(Math.floor(seen * shared.length + 1e-9), shared.length, DOUBT / 2);
  const [, most] = exactRange(Math.ceil(seen * shared.length - 1e-9), shared.length, DOUBT / 2);
  return {
    estimate: rounded(1 - seen / byChance),
    lower: rounded(Math.max(-1, 1 - most / byChance), Math.floor),
    upper: rounded(1 - least / byChance, Math.ceil),
  };
}

/** It is undefined if no member has answered. */
export function teamSummary({ rows, undecided, setAside }: Ratings): TeamSummary | undefined {
  const people = [...new Set(rows.flatMap((rating) => [...rating.keys()]))].sort();
  if (people.length + setAside.length === 0) return undefined;
  const shared = rows.filter(({ size }) => size > 1);
  const [agreed, alpha] = [shared.filter((rating) => !isSplit(rating.values())).length, alphaOf(shared)];
  return {
    people,
    overlaps: shared.length,
    agreed,
    undecided,
    ...(alpha && { alpha }),
    ...(setAside.length > 0 && { setAside }),
  };
}

export function agreementOf(ratings: Ratings): Agreement | undefined {
  const summary = teamSummary(ratings);
  if (summary === undefined) return undefined;
  const pairs = ratings.rows.flatMap(pairsIn).map((pair) => ({
    names: pair.map(([name]) => name),
    classes: pair.map(([, label]) => label).sort() as [string, string],
    isSame: !isSplit(pair.map(([, label]) => label)),
  }));
  const agreedAmong = (some: typeof pairs): number => some.filter(({ isSame }) => isSame).length;
  const members = summary.people.map((name) => {
    const [own, rest] = [true, false].map((isOwn) => pairs.filter(({ names }) => names.includes(name) === isOwn));
    const [, most] = exactRange(agreedAmong(own), own.length, DOUBT / summary.people.length);
    // The others' rate is in doubt too, but its strictest bound would hide a careless member for too long.
    const [usual] = exactRange(agreedAmong(rest), rest.length, 4 * DOUBT);
    const answers = ratings.rows.filter((rating) => rating.has(name)).length;
    return { name, answers, compared: own.length, agreed: agreedAmong(own), standsOut: most < usual };
  });
  const confusions = new Map<string, { classes: [string, string]; count: number }>();
  for (const { classes } of pairs.filter(({ isSame }) => !isSame))
    confusions.set(JSON.stringify(classes), {
      classes,
      count: 1 + (confusions.get(JSON.stringify(classes))?.count ?? 0),
    });
  return { ...summary, members, confusions: [...confusions.values()].sort((left, right) => right.count - left.count) };
}
