import { quoted } from '../../../base/wording.ts';
import type { TokenPool } from '../../../data/dataset/token-pool.ts';
import type { TermToken } from '../../../rule/rule.ts';
import type { Hint } from '../../../rule/tokens/edits.ts';
import { BREAK } from '../../../rule/vocabulary.ts';
import { type Evidence, labelled } from '../../learner.ts';
import { HINTS } from '../settings.ts';
import { holds, type Pair } from './holders.ts';

/** A token that was given to a class. */
export interface ClassHint extends Pair, Hint {
  readonly label: string;
}

/** The hints, in the pool's terms and weighed against the labels. */
export interface Hints {
  /** Every class that a hint names, even if the hint is set aside. */
  readonly classes: readonly string[];
  /**
   * The hints that the labels have not overruled. Their order depends neither on that of the hints nor on
   * that of the rows.
   */
  readonly classHints: readonly ClassHint[];
  readonly bans: readonly Pair[];
  readonly warnings: readonly string[];
}

export function weighHints(pool: TokenPool, { answers, hints = [] }: Evidence): Hints {
  const spelt = hints
    .map((hint) => {
      const [first, second = BREAK] = pool.vocabulary.termsOf(hint.token);
      return { ...hint, first, second, name: nameOf(hint.token) };
    })
    .sort((left, right) => Number(left.name > right.name) - Number(left.name < right.name));
  const bans = spelt.filter(({ label }) => label === undefined);
  const offered = spelt.filter((hint): hint is typeof hint & ClassHint => hint.label !== undefined);
  const labels = labelled(answers);

  function objectionTo(classHint: ClassHint): string | undefined {
    if (isBanned(bans, classHint.first, classHint.second)) return 'it holds a banned word';
    const holding = labels.filter(({ row }) => holds(pool, pool.groupOfRow[row], classHint));
    const [agreeing, ofClass] = [holding, labels].map(
      (some) => some.filter(({ label }) => label === classHint.label).length,
    );
    const against = holding.length - agreeing;
    // A class with no label yet may be very rare, so it takes more contradicting labels to overrule its hints.
    const needed = HINTS.contradictions ** (ofClass > 0 ? 1 : 2);
    // A token can speak for a small class though most of its rows are in others.
    const raisesChance = agreeing * labels.length > ofClass * holding.length;
    if (raisesChance || against < needed + HINTS.contradictions * agreeing) return undefined;
    return `the labels contradict it: ${against} of the ${holding.length} labelled rows that hold it have another class`;
  }

  const classHints: ClassHint[] = [];
  const warnings: string[] = [];
  for (const classHint of offered) {
    const objection = objectionTo(classHint);
    if (objection === undefined) classHints.push(classHint);
    else warnings.push(...leftOut(classHint, objection));
  }
  return { classes: offered.map(({ label }) => label), classHints, bans, warnings };
}

/** A ban on a word covers the phrases that hold it. */
export function isBanned(bans: readonly Pair[], first: number, second: number): boolean {
  return bans.some((ban) =>
    ban.second === BREAK ? ban.first === first || ban.first === second : ban.first === first && ban.second === second,
  );
}

export function leftOut({ token, label, isImplied }: ClassHint, reason: string): string[] {
  return isImplied
    ? []
    : [`The hint that gives ${nameOf(token)} to ${quoted(label)} is left out of the rule, because ${reason}.`];
}

function nameOf(token: TermToken): string {
  if ('digits' in token) return `${token.digits}-digit numbers`;
  return 'text' in token ? quoted(token.text) : `${quoted(token.value)} in column ${quoted(token.column)}`;
}
