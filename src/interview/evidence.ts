import { InputError } from '../common/input-error.ts';
import { option } from '../common/option-names.ts';
import { counted, listed, quoted } from '../common/wording.ts';
import type { Dataset } from '../dataset/dataset.ts';
import type { Entry } from '../journal/answer-log.ts';
import { ClassNames } from '../journal/class-names.ts';
import type { Answer, Evidence, Hint } from '../learner/learner.ts';
import { randomStream, shuffle } from '../math/random.ts';
import type { Pin } from '../rule/tokens/edits.ts';

/** The table's own labels in seeded random order, which is the same however the file is sorted. */
export function givenAnswers({ given, pool }: Dataset, seed: number): Answer[] {
  const keyOf = (row: number): number =>
    pool.kind === 'tokens' ? pool.groupOfRow[row] : Number.isNaN(pool.scores[row]) ? Infinity : pool.scores[row];
  const answers = Array.from(given, ([row, label]) => ({ row, label, reason: 'given' }));
  answers.sort((a, b) => keyOf(a.row) - keyOf(b.row) || Number(a.label > b.label) - Number(a.label < b.label));
  return shuffle(answers, randomStream(seed, 'given'));
}

export interface Gathered {
  readonly evidence: Evidence;
  readonly names: ClassNames;
  readonly warnings: readonly string[];
}

/** One answer for each row, with one spelling for each class. A correction keeps the place of the first answer. */
export function gatherEvidence(
  given: readonly Answer[],
  entries: readonly Entry[],
  declared: readonly string[],
  {
    sought,
    hints,
    pins = [],
  }: { readonly sought?: string; readonly hints: readonly Hint[]; readonly pins?: readonly Pin[] },
): Gathered {
  const latest = new Map<number, Answer>();
  for (const { row, record } of entries) {
    const earlier = latest.get(row);
    latest.set(row, { row, label: record.label ?? earlier?.label, reason: earlier?.reason ?? record.reason });
  }
  const names = new ClassNames(
    declared,
    [...given, ...latest.values(), ...hints].map(({ label }) => label),
  );
  const asked = new Map(
    Array.from(latest, ([row, answer]) => [row, { ...answer, label: answer.label && names.nameOf(answer.label) }]),
  );
  const overruled: number[] = [];
  const answers = given.map((answer) => {
    const label = names.merged.length > 0 && answer.label !== undefined ? names.nameOf(answer.label) : answer.label;
    if ((asked.get(answer.row)?.label ?? label) !== label) overruled.push(answer.row + 1);
    asked.delete(answer.row);
    return { ...answer, label };
  });
  const classes = sought === undefined ? declared : [...new Set([...declared, names.nameOf(sought)])];
  const evidence = {
    answers: answers.concat([...asked.values()]),
    classes,
    pins: pins.map((pin) => ({ ...pin, label: names.nameOf(pin.label) })),
    hints: hints.map(({ token, label }) => ({ token, label: label && names.nameOf(label) })),
  };
  return { evidence, names, warnings: labelWarnings(names, declared, overruled) };
}

function labelWarnings(names: ClassNames, declared: readonly string[], overruled: number[]): string[] {
  const warnings: string[] = [];
  if (names.merged.length > 0) {
    const merges = names.merged.map(([spelling, name]) => `${quoted(spelling)} as ${quoted(name)}`);
    warnings.push(`Read ${listed(merges, 4)}. If they are different classes, name each in ${option('classes')}.`);
  }
  const undeclared = names.all.filter((name) => !declared.includes(name));
  if (declared.length > 1 && undeclared.length > 0) {
    warnings.push(`The labels hold ${listed(undeclared.map(quoted), 4)}, which ${option('classes')} does not name.`);
  }
  if (overruled.length > 0) {
    const rows = listed(overruled.sort((a, b) => a - b).map(String), 8);
    warnings.push(`The label column overrules the journal in ${counted(overruled.length, 'row')}: ${rows}.`);
  }
  return warnings;
}

export function refuseThirdClass(classes: readonly string[], what: string, answers: readonly Answer[] = []): void {
  if (classes.length <= 2) return;
  const [rarest] = classes
    .map((name) => answers.filter(({ label }) => label === name))
    .filter(({ length }) => length > 0)
    .sort((a, b) => a.length - b.length);
  const where = rarest ? ` The rarest, ${quoted(rarest[0].label ?? '')}, is in row ${rarest[0].row + 1}.` : '';
  throw new InputError(
    `${what} separates two classes, but there are ${classes.length}: ${listed(classes.map(quoted), 6)}.${where} Correct the labels, or merge them into two. If earlier answers are to blame, start afresh with another ${option('journal')}.`,
  );
}
