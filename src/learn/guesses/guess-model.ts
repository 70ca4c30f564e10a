// What the guesses say of each row's class, given the answers and nothing else about the rows.

import { argMax, sum } from '../../base/math/dense.ts';
import { sigmoid } from '../../base/math/logistic.ts';
import { memoised } from '../../base/math/memoised.ts';
import { classesSeen, type Evidence, type Guesses, isCorrection, type LabelledAnswer, labelled } from '../learner.ts';
import { type Leads, leadsOf } from './leads.ts';
import { GUESSES, TRUST } from './settings.ts';
import { fitTrust } from './trust.ts';

export interface GuessModel {
  readonly leads: Leads;
  /** Those of the guesses and of the answers, sorted. */
  readonly classes: readonly string[];
  /** It is false once the answers show that the guesses say no more than the classes' sizes do. */
  readonly isInformative: boolean;
  chanceOf(row: number, name: string): number;
  /** The likeliest class other than `except`. */
  classOf(row: number, except?: string): string | undefined;
}

export const guessModelOf = memoised(
  (evidence: Evidence): GuessModel | undefined => evidence.guesses && fitted(evidence, evidence.guesses),
);

/** The model, unless the guesses have been shown to say nothing. */
export function informativeGuesses(evidence: Evidence): GuessModel | undefined {
  const model = guessModelOf(evidence);
  return model?.isInformative ? model : undefined;
}

/**
 * The labels that teach in full, beside guesses that count as `guessWeight` labels in all. Corrections are the rows least
 * like their class, and many would turn a rule upside down. So they teach in full only to stand in for the wrong guesses
 * that nobody has corrected, and the others just mend their own rows' guesses.
 */
export function labelsInFull(evidence: Evidence, guessWeight: number): LabelledAnswer[] {
  const labels = labelled(evidence.answers);
  if (!evidence.givenAreCorrections || !evidence.guesses) return labels;
  const corrected =
    labels.filter((label) => isCorrection(evidence, label)).length / sum(leadsOf(evidence.guesses).counts);
  let room = guessWeight * (sigmoid(-TRUST.base.mean) - corrected);
  return labels.filter((label) => !isCorrection(evidence, label) || room-- > 0);
}

function fitted(evidence: Evidence, guesses: Guesses): GuessModel {
  const [leads, answers] = [leadsOf(guesses), labelled(evidence.answers)];
  const corrected = new Map(answers.filter((one) => isCorrection(evidence, one)).map(({ row, label }) => [row, label]));
  const labels = answers.filter(({ row }) => !corrected.has(row));
  const checked = labels.filter(({ row }) => leads.classOf(row) !== undefined);
  const trust = fitTrust(guesses, checked);
  const classes = [...new Set([...leads.classes, ...classesSeen(answers)])].sort();
  const places = new Map<string | undefined, number>(classes.map((name, at) => [name, at]));
  const placeOf = (name: string | undefined): number => places.get(name) as number;

  // Until there are answers, the classes are taken to be as common as the guesses make them.
  const counts = new Float64Array(classes.length).fill(0.1);
  const guessed = sum(leads.counts);
  for (const [at, name] of leads.classes.entries())
    counts[placeOf(name)] += (classes.length * leads.counts[at]) / guessed;
  for (const { label } of labels) counts[placeOf(label)]++;
  const total = sum(counts);
  const sizes = counts.map((count) => count / total);
  const bySizes = checked.reduce((logChance, { row, label }) => {
    const size = sizes[placeOf(leads.classOf(row))];
    return logChance + Math.log(label === leads.classOf(row) ? size : 1 - size);
  }, 0);

  const confusions = new Map<string | undefined, string[]>();
  for (const { row, label } of answers) {
    const lead = leads.classOf(row);
    if (lead !== undefined && label !== lead) confusions.set(lead, [...(confusions.get(lead) ?? []), label]);
  }
  const known = new Map<string | undefined, { chances: Float64Array; ranked: string[] }>();
  /** The chance of each class if a leading guess is wrong or there is none, and the two likeliest. */
  function otherwise(lead: string | undefined): { chances: Float64Array; ranked: string[] } {
    if (!known.has(lead)) {
      const odds = sizes.map((size, at) => (classes[at] === lead ? 0 : GUESSES.imaginedConfusions * size));
      for (const label of confusions.get(lead) ?? []) odds[placeOf(label)]++;
      const [mass, first] = [sum(odds) || 1, argMax(odds)];
      const ranked = [classes[first], classes[argMax(odds.with(first, -1))]];
      known.set(lead, { chances: odds.map((one) => one / mass), ranked });
    }
    return known.get(lead) as ReturnType<typeof otherwise>;
  }

  let last = { row: -1, right: 0 };
  function chanceOf(row: number, name: string): number {
    if (corrected.has(row)) return Number(corrected.get(row) === name);
    const lead = leads.classOf(row);
    if (last.row !== row) last = { row, right: lead === undefined ? 0 : trust.chanceRight(row) };
    return name === lead ? last.right : (1 - last.right) * (otherwise(lead).chances[placeOf(name)] ?? 0);
  }
  return {
    leads,
    classes,
    // A guesser that is always wrong in the same way says as much as one that is right.
    isInformative: leads.classes.length > 0 && trust.logEvidence + GUESSES.credit > bySizes,
    chanceOf,
    classOf(row, except) {
      const lead = leads.classOf(row);
      const choices = [corrected.get(row), lead, ...otherwise(lead).ranked].filter(
        (name) => name !== undefined && name !== except,
      ) as string[];
      return choices[argMax(choices.map((name) => chanceOf(row, name)))];
    },
  };
}
