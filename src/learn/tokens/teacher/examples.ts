import { sparseRows } from '../../../base/math/sparse.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import { PIECE } from '../../../rule/model/words.ts';
import { informativeGuesses, labelsInFull } from '../../guesses/guess-model.ts';
import { type Answer, classesSeen, type Evidence, labelled } from '../../learner.ts';
import { graphTokensOf, nodeOf } from '../features/graph.ts';
import { type FeatureSpace, type Features, lengthsOf } from '../features/space.ts';
import { type ClassHint, type Hints, isBanned } from '../hints/hints.ts';
import { holdersOf } from '../hints/holders.ts';
import { NUMBERS, SAMPLE, TEACHER } from '../settings.ts';
import { guessedRows, likelihoodsOf } from './guessed.ts';
import { matchAll, type NameMatcher, nameMatcher, type Profile, profileOf, trustInNames } from './names.ts';
import { numberPrior } from './number-prior.ts';
import type { Taught } from './regression.ts';

/** Of more labelled groups than the graph's sample could hold, a sample is used. */
const MAX_EXAMPLES = Math.floor(SAMPLE.terms / SAMPLE.rowCost);

/**
 * Among the teacher's examples the labelled groups come first, in group order, so that the order of the
 * answers does not matter. In `shares` and `features`, some rows that have only a guess follow them. Then comes a
 * synthetic row for each hint in `taught`, which holds its token alone at the mean position of that token's rows. A
 * described class with no label gets a synthetic row from its description, since every label would otherwise count
 * against it.
 */
export interface Examples extends Required<Taught> {
  readonly groups: readonly number[];
  /** How many labelled rows each example stands for. */
  readonly counts: Float64Array;
  readonly hints: Hints;
  /** The class hints whose tokens the pool holds. */
  readonly taught: readonly ClassHint[];
  /** The classes whose texts say where their rows lie. */
  readonly described: readonly string[];
  /** Those of them that have no label. */
  readonly namedOnly: readonly string[];
  readonly guessedGroups: readonly number[];
  /** The matcher gives any row its logits from the classes' names, on the scale that the examples use. */
  readonly matchNames: NameMatcher;
}

export function collectExamples(
  space: FeatureSpace,
  evidence: Evidence,
  hints: Hints,
  mostGuesses: number = Infinity,
  unguessed?: ReadonlySet<number>,
): Examples {
  const { pool, tokens } = space.graph;
  const model = informativeGuesses(evidence);
  const sample = guessedRows(pool, model && evidence.guesses);
  const answers = model
    ? labelsInFull(evidence, TEACHER.guessWeight * Math.min(sample.length, mostGuesses))
    : evidence.answers;
  const classes = classesKnown(space, evidence, hints);
  const indexOfClass = new Map(classes.map((name, index) => [name, index]));
  const labelsOfGroup = new Map<number, number[]>();
  for (const { row, label } of labelled(answers)) {
    const labels = labelsOfGroup.get(pool.groupOfRow[row]) ?? [];
    labels.push(indexOfClass.get(label) as number);
    labelsOfGroup.set(pool.groupOfRow[row], labels);
  }
  const groups = labelledGroups(pool, answers);
  const taught = hints.classHints.filter((classHint) => holdersOf(pool, classHint).length > 0);
  const profiles = classes.map((name) => profileOf(space, evidence, name));
  const seen = classesSeen(answers);
  const named = classes.flatMap((label, k) =>
    profiles[k] && !seen.includes(label) && !model?.classes.includes(label) ? { label, ...profiles[k] } : [],
  );

  const guessed = sample
    .filter((row) => !labelsOfGroup.has(pool.groupOf(row)) && !unguessed?.has(pool.groupOf(row)))
    .slice(0, mostGuesses);
  const guessedGroups = guessed.map((row) => pool.groupOf(row));
  const realCount = groups.length + guessed.length;

  const shares = new Float64Array((realCount + taught.length + named.length) * classes.length);
  if (model) shares.set(likelihoodsOf(model, guessed, classes), groups.length * classes.length);
  const counts = new Float64Array(groups.length);
  groups.forEach((group, example) => {
    const labels = labelsOfGroup.get(group) as number[];
    counts[example] = labels.length;
    for (const label of labels) shares[example * classes.length + label] += 1 / labels.length;
  });
  [...taught, ...named].forEach(({ label }, at) => {
    shares[(realCount + at) * classes.length + (indexOfClass.get(label) as number)] = 1;
  });
  const banned = new Uint8Array(tokens.size);
  for (let token = 0; hints.bans.length > 0 && token < tokens.size; token++) {
    const [first, second] = [tokens.firsts.items[token], tokens.seconds.items[token]];
    banned[token] = Number(second !== PIECE && isBanned(hints.bans, first, second));
  }
  const features = featuresOf(space, [...groups, ...guessedGroups], taught, named, banned);
  const match = nameMatcher(space, profiles, banned);
  const matches = matchAll(match, features, classes.length);
  const trust = trustInNames(matches, shares.subarray(0, groups.length * classes.length), classes.length);
  // In a table of numbers with no text, each category says little, so its weight gets a tighter prior.
  const share = space.numbers.width > 0 && pool.input.text.length === 0 ? NUMBERS.categoryShare : 1;
  const variances = {
    token: share * TEACHER.tokenVariance,
    position: share * TEACHER.positionVariance,
    intercept: TEACHER.interceptVariance,
  };
  const headStarts = matches.map((logit) => trust * logit);
  const plain = {
    classes,
    features,
    shares,
    variances,
    banned,
    headStarts,
    guessed: { from: groups.length, to: realCount },
  };
  return {
    ...plain,
    numbers: numberPrior(space.numbers, plain, realCount),
    groups,
    guessedGroups,
    counts,
    hints,
    taught,
    described: classes.filter((_, k) => profiles[k]),
    namedOnly: named.map(({ label }) => label),
    matchNames(rows, row, logits) {
      match(rows, row, logits);
      for (let k = 0; k < logits.length; k++) logits[k] *= trust;
    },
  };
}

export function labelledGroups(pool: TokenPool, answers: readonly Answer[]): number[] {
  const groups = new Set(labelled(answers).map(({ row }) => pool.groupOfRow[row]));
  return [...groups].sort((left, right) => left - right).slice(0, MAX_EXAMPLES);
}

/** The classes that a label, a guess or a hint shows, and the declared ones if any of their texts bears on the table. They are sorted. */
export function classesKnown(space: FeatureSpace, evidence: Evidence, hints: Hints): string[] {
  const shown = [...classesSeen(evidence.answers), ...(informativeGuesses(evidence)?.classes ?? []), ...hints.classes];
  const described = evidence.classes.filter((name) => profileOf(space, evidence, name));
  const declared = shown.length === 0 && described.length > 0 ? evidence.classes : described;
  return [...new Set([...shown, ...declared])].sort();
}

function featuresOf(
  space: FeatureSpace,
  groups: readonly number[],
  taught: readonly ClassHint[],
  named: readonly Profile[],
  banned: Uint8Array,
): Features {
  if (taught.length + named.length === 0 && !banned.includes(1)) return space.featuresOfGroups(groups);
  const { graph, meaning } = space;
  const { pool, tokens } = graph;
  const tokensOf = (group: number): number[] => graphTokensOf(graph, group).filter((token) => !banned[token]);
  const hinted = taught.map(({ first, second }) => [tokens.find(first, second)].filter((token) => token !== undefined));
  const features = space.featuresOf(
    sparseRows([...groups.map(tokensOf), ...hinted, ...named.map(() => [])], tokens.size),
    groups,
  );
  const { width } = features;
  taught.forEach((classHint, at) => {
    // Only the sample is sure to have vectors.
    const holders = holdersOf(pool, classHint);
    const encoded = meaning ? holders.filter((group) => nodeOf(graph, group) !== undefined) : holders;
    const { positions } = space.featuresOf(sparseRows(encoded.map(tokensOf), tokens.size), encoded);
    const row = groups.length + at;
    const middle = features.positions.subarray(row * width, (row + 1) * width).fill(0);
    for (let cell = 0; cell < positions.length; cell++) middle[cell % width] += positions[cell] / encoded.length;
  });
  for (const [at, profile] of named.entries())
    features.positions.set(profile.meaning ?? [], (groups.length + taught.length + at) * width);
  return { ...features, lengths: lengthsOf(features.positions, features.tokens.rowCount) };
}
