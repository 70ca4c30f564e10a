import { listed, quoted } from '../base/wording.ts';
import type { ClassFinding } from '../certify/audit/findings.ts';
import type { Dataset } from '../data/dataset/dataset.ts';
import { type Contradiction, type PoolPredictions, predictPool } from '../data/dataset/pool-predictions.ts';
import type { Estimate } from '../learn/estimate.ts';
import { informativeGuesses } from '../learn/guesses/guess-model.ts';
import { classesSeen, type Evidence, type LabelledAnswer, type Learned, labelled } from '../learn/learner.ts';
import type { Certificate } from '../rule/certificate.ts';
import type { Coverage } from '../rule/coverage.ts';
import { classesOf, schemeOf } from '../rule/kinds.ts';
import type { Rule } from '../rule/rule.ts';
import { overruledHints } from './overruled-hints.ts';

/** A label that may be a slip. */
export interface Doubt extends Contradiction {
  /** The class that seems likelier. */
  readonly likelier: string;
}

/** The values that there are today. A later version may add to them. */
export type OneOf<Values extends string> = Values | (string & {});

export interface Result<Kind extends Rule = Rule> {
  readonly rule: Kind;
  readonly method: OneOf<'posterior' | 'graph' | 'rank-midpoint' | 'midpoint' | 'cover' | 'neighbour' | 'bisect'>;
  /** For `learn`, the labels that it read. For an interview, the rows put to the source, as the budget counts them. */
  readonly labelsUsed: number;
  /** All the labels that the rule was learned from, wherever they came from. */
  readonly labelsKnown: number;
  /**
   * If there were guesses: the rows that have one, how many of those were answered, and for how many the two agree. `areUsed` is
   * false if the answers showed the guesses to say nothing, or if a cut-off has answers enough without them.
   */
  readonly guesses?: {
    readonly rows: number;
    readonly checked: number;
    readonly agreed: number;
    readonly areUsed: boolean;
  };
  /** The rows that the source skipped, if any. */
  readonly skips?: number;
  /** `stopping-rule` is for a paper's method. */
  readonly stopReason: OneOf<
    'target-met' | 'out-of-reach' | 'budget' | 'pool-exhausted' | 'stopped' | 'labels-read' | 'stopping-rule'
  >;
  /** From a paper's passive method: how many more labels, at least, its stopping rule needs. */
  readonly labelsLacking?: number;
  /** Set if there was a target. The rule holds it too, if its verdict is `met`. */
  readonly certificate?: Certificate;
  /** With a `met` certificate: what the audit's rows say of each class. */
  readonly byClass?: readonly ClassFinding[];
  /** Set if so many more labels could find a better rule that meets the same target. */
  readonly offer?: { readonly labels: number };
  /** How often the rule is believed to be right on new rows. There is none unless some labels are on random rows. */
  readonly estimate?: Estimate;
  readonly coverage: Coverage;
  readonly contradictions: readonly Contradiction[];
  /** The labels that look most like slips, the most doubtful first. They are worth a second look. */
  readonly doubts: readonly Doubt[];
  readonly warnings: readonly string[];
}

export type Assessment = Omit<Result, 'method' | 'labelsUsed' | 'stopReason'>;

/** What a person needs in order to judge a rule. None of it is accuracy, which chosen labels cannot measure. */
export function assess(
  { rule, doubted, warnings }: Learned,
  dataset: Dataset,
  evidence: Evidence,
  secret: ReadonlySet<number>,
  { coverage, classOf }: PoolPredictions = predictPool(rule, dataset),
): Assessment {
  const answers = labelled(evidence.answers).sort((a, b) => a.row - b.row);
  const judged = ({ row, label }: LabelledAnswer): Contradiction => ({
    index: row < dataset.rowCount ? row : undefined,
    cells: dataset.inputCellsOf(row),
    label,
    prediction: classOf(row),
  });
  const doubts = doubted?.() ?? [];
  const answerOf = new Map(doubts.length > 0 ? answers.map((answer) => [answer.row, answer]) : []);
  const contradictions = answers
    .filter(({ row, label }) => !secret.has(row) && (classOf(row) ?? label) !== label)
    .map(judged);
  return {
    rule,
    labelsKnown: answers.length,
    coverage,
    contradictions,
    doubts: doubts
      .filter(({ row }) => !secret.has(row))
      .map(({ row, ...doubt }) => ({ ...judged(answerOf.get(row) as LabelledAnswer), ...doubt })),
    warnings: [
      ...dataset.warnings,
      ...classWarnings(evidence, rule),
      ...conflictWarnings(answers, dataset),
      ...overruledHints(rule, dataset, evidence, classOf),
      ...warnings,
    ],
  };
}

function classWarnings(evidence: Evidence, rule: Rule): string[] {
  const { answers, classes, hints = [] } = evidence;
  const labelledClasses = informativeGuesses(evidence)?.classes ?? [
    ...new Set(classesSeen(answers).flatMap(schemeOf(rule).partsOf)),
  ];
  const seen = [
    ...new Set([...labelledClasses, ...hints.flatMap(({ label, isImplied }) => (isImplied ? [] : (label ?? [])))]),
  ];
  const named = classes.filter((name) => !seen.includes(name) && classesOf(rule).includes(name));
  if (seen.length === 1 && named.length === 0 && classesSeen(answers).length < 2) {
    return [
      `Every label is ${quoted(seen[0])}, so this rule separates nothing. ` +
        'Label a row of another class, or let fewlabel ask look for one.',
    ];
  }
  const unseen = classes.filter((name) => !seen.includes(name) && !named.includes(name));
  const hintedOnly = labelledClasses.length > 1 ? seen.filter((name) => !labelledClasses.includes(name)) : [];
  return [
    ...(unseen.length > 0 ? [`No label shows ${listed(unseen.map(quoted))}, so the rule never predicts it.`] : []),
    ...(named.length > 0 && seen.length > 0
      ? [`No label shows ${listed(named.map(quoted), 6)}, which the learner knows only by name or description.`]
      : []),
    ...(hintedOnly.length > 0
      ? [`Only hints name ${listed(hintedOnly.map(quoted))}, and no label does. Check the spelling.`]
      : []),
  ];
}

const CONFLICTS_SHOWN = 3;

/** Equal scores often differ in class, but equal texts that do are usually a slip. */
function conflictWarnings(answers: readonly LabelledAnswer[], { pool, rowCount, inputCellsOf }: Dataset): string[] {
  if (pool.kind !== 'tokens') return [];
  const byGroup = new Map<number, LabelledAnswer[]>();
  for (const answer of answers) {
    const group = byGroup.get(pool.groupOfRow[answer.row]) ?? [];
    group.push(answer);
    byGroup.set(pool.groupOfRow[answer.row], group);
  }
  const conflicts = [...byGroup.values()].filter((group) => group.some(({ label }) => label !== group[0].label));
  const warnings = conflicts.slice(0, CONFLICTS_SHOWN).map((group) => {
    const sides = classesSeen(group).map((name) => {
      const rows = group.filter(({ label }) => label === name);
      return `${quoted(name)} in ${listed(
        rows.map(({ row }) => (row < rowCount ? `row ${row + 1}` : 'the journal')),
        3,
      )}`;
    });
    return `Conflicting labels: ${quoted(inputCellsOf(group[0].row).join(' | '))} is ${sides.join(', but ')}.`;
  });
  const others = conflicts.length - warnings.length;
  return others > 0 ? [...warnings, `Other inputs with conflicting labels: ${others}.`] : warnings;
}
