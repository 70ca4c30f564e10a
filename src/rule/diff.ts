// What differs between two rules: in their tokens, and in what they say of a table's rows.

import { classesKeptApart, declaredClass } from './class-spelling.ts';
import { abstainsByDefault, classesOf, inputOf, kindOf } from './kinds.ts';
import { createPredictor, type Predictor } from './predictor.ts';
import { columnRoles, type Rule, type Token, tokenRule } from './rule.ts';
import { bareToken, listingsOf } from './tokens/edits.ts';

/** The points that a token gives to each class that lists it. */
export type Points = readonly { readonly class: string; readonly points: number }[];

/** A token that was added (`before` is empty), dropped (`after` is), or moved to other points or another class. */
export interface TokenChange {
  readonly token: Token;
  readonly before: Points;
  readonly after: Points;
  /** With a table: the rows that hold it. */
  readonly rows?: number;
}

export interface RowChange {
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly rows: number;
  /** The first few: their places in the table, from 0, and the new rule's input cells. */
  readonly examples: readonly { readonly index: number; readonly cells: readonly string[] }[];
}

export interface RuleDiff {
  /** What differs besides tokens, in words: the kind, columns, classes, starts, cut-off and band. */
  readonly settings: readonly string[];
  /** The widest-reaching first; without a table, those with the most points. */
  readonly tokens: readonly TokenChange[];
  /** These three are set if there was a table. */
  readonly rows?: number;
  readonly changedRows?: number;
  readonly changes?: readonly RowChange[];
}

const EXAMPLES = 3;

/** The old rule with its classes spelt as the new one spells them, so that `0` and `0.0` are not taken for two. */
export function speltAs(old: Rule, next: Rule): Rule {
  const [own, theirs] = [classesOf(old), classesOf(next)];
  if (classesKeptApart(own, theirs, old.declaredClasses, next.declaredClasses)) return old;
  return kindOf(old).withClassNames(old, (name) => declaredClass(theirs, name) ?? name);
}

export function diffRules(given: Rule, next: Rule): RuleDiff {
  const old = speltAs(given, next);
  const respelt = classesOf(given).flatMap((name, at) =>
    name === classesOf(old)[at] ? [] : `${name} → ${classesOf(old)[at]}`,
  );
  // A model lists only its pins, so against a rule every token would seem to be added or dropped.
  const areAlike = kindOf(old).noun === kindOf(next).noun;
  const changes = new Map<string, { token: Token; before: Points[number][]; after: Points[number][] }>();
  for (const [rule, side] of [
    [old, 'before'],
    [next, 'after'],
  ] as const) {
    for (const { key, label, scored } of listingsOf(rule).sort((a, b) => (a.label < b.label ? -1 : 1))) {
      const change = changes.get(key) ?? { token: bareToken(scored), before: [], after: [] };
      changes.set(key, change);
      change[side].push({ class: label, points: scored.points });
    }
  }
  const size = ({ before, after }: TokenChange): number =>
    [...before, ...after].reduce((total, { class: name }) => {
      const [was, is] = [before, after].map((side) => side.find((one) => one.class === name)?.points ?? 0);
      return Math.max(total, Math.abs(was - is));
    }, 0);
  const tokens = [...changes.values()].filter(({ before, after }) => JSON.stringify(before) !== JSON.stringify(after));
  const [was, is] = [old, next].map(settingsOf);
  const settings = [...new Set([...was.keys(), ...is.keys()])].flatMap((name) =>
    was.get(name) === is.get(name) ? [] : `${name}: ${was.get(name) ?? 'none'} → ${is.get(name) ?? 'none'}`,
  );
  if (respelt.length > 0) settings.unshift(`Only the spelling of these classes differs: ${respelt.join(', ')}`);
  return { settings, tokens: areAlike ? tokens.sort((left, right) => size(right) - size(left)) : [] };
}

function settingsOf(rule: Rule): Map<string, string | undefined> {
  const all = [['kind', rule.kind], ...kindOf(rule).settings(rule), ['abstains below', rule.abstainBelow]] as const;
  return new Map(all.map(([name, value]) => [name, [value].flat().join(', ') || undefined]));
}

/** Counts the rows whose class changes, for each pair of classes. */
export class Moves {
  private readonly changes = new Map<string, RowChange & { rows: number; examples: RowChange['examples'][number][] }>();
  private rows = 0;

  /** Takes the table's next row. */
  add(from: string | undefined, to: string | undefined, cells: readonly string[] = []): void {
    const index = this.rows++;
    if (from === to) return;
    const key = JSON.stringify([from, to]);
    const change = this.changes.get(key) ?? { from, to, rows: 0, examples: [] };
    this.changes.set(key, change);
    if (change.rows++ < EXAMPLES) change.examples.push({ index, cells: [...cells] });
  }

  result(): Required<Pick<RuleDiff, 'rows' | 'changedRows' | 'changes'>> {
    const changes = [...this.changes.values()].sort((left, right) => right.rows - left.rows);
    return { rows: this.rows, changedRows: changes.reduce((total, { rows }) => total + rows, 0), changes };
  }
}

/** Runs two rules on a table, as it streams past. */
export class RowComparison {
  private readonly diff: RuleDiff;
  private readonly predictors: readonly Predictor[];
  /** For each rule, a predictor whose reasons are the changed tokens that a row holds. */
  private readonly finders: readonly (Predictor | undefined)[];
  private readonly holders: Float64Array;
  private readonly moves = new Moves();
  private readonly abstains: readonly boolean[];

  constructor(old: Rule, next: Rule, abstain?: boolean) {
    this.abstains = [old, next].map((rule) => abstain ?? abstainsByDefault(rule));
    this.diff = diffRules(old, next);
    this.holders = new Float64Array(this.diff.tokens.length);
    this.predictors = [speltAs(old, next), next].map(createPredictor);
    this.finders = [old, next].map((rule) => {
      // A token's points here are its place in the list.
      const tokens = this.diff.tokens.flatMap(({ token, after }, points) =>
        after.length > 0 === (rule === next) ? [{ ...token, points }] : [],
      );
      return tokens.length > 0
        ? createPredictor(tokenRule(columnRoles(inputOf(rule)), 'sum', [{ name: '', start: 0, tokens }]))
        : undefined;
    });
  }

  /** Takes a row's input cells and its vector, for the old rule and for the new, and gives their predictions. */
  add(cells: readonly (readonly string[])[], vectors: readonly (Float32Array | undefined)[]): (string | undefined)[] {
    const [from, to] = this.predictors.map((predictor, side) => {
      const finder = this.finders[side];
      finder?.predict(cells[side]);
      for (const { points } of finder?.reasons() ?? []) this.holders[points]++;
      const prediction = predictor.predict(cells[side], vectors[side]);
      return this.abstains[side] && predictor.abstains() ? undefined : prediction;
    });
    this.moves.add(from, to, cells[1]);
    return [from, to];
  }

  result(): RuleDiff {
    const tokens = this.diff.tokens.map((change, at) => ({ ...change, rows: this.holders[at] }));
    return { ...this.diff, tokens: tokens.sort((left, right) => right.rows - left.rows), ...this.moves.result() };
  }
}
