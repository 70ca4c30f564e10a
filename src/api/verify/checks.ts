// Each check gives a sentence for each way in which a file disagrees with the replayed attempt.

import { counted, listed, quoted, rowNumbers } from '../../base/wording.ts';
import { attemptDelta } from '../../certify/audit/account.ts';
import { AttemptRegister } from '../../certify/audit/attempt-register.ts';
import { holdsClasses } from '../../certify/audit/frozen-rows.ts';
import { MetricTest } from '../../certify/audit/metric-test.ts';
import { labelInCell } from '../../data/dataset/label-cells.ts';
import { LABELLED_BY } from '../../data/dataset/shown-columns.ts';
import { ClassNames } from '../../data/journal/class-names.ts';
import { teamSummary } from '../../data/team/agreement.ts';
import { namedGuesses } from '../../interview/guess-knowledge.ts';
import { leadsOf } from '../../learn/guesses/leads.ts';
import type { Certificate, Claim } from '../../rule/certificate.ts';
import { classKey } from '../../rule/class-spelling.ts';
import { hashOfRule, kindOf } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { saltOf } from '../start.ts';
import { labelledRows } from './findings.ts';
import type { Replay } from './replay.ts';

type Faults = (string | false | undefined)[];

export function journalFaults({ attempt, log }: Replay): Faults {
  const { dataset, claim, sequence, labels, state } = attempt;
  const { record } = state;
  const before = log.before(state.at);
  const due = new AttemptRegister(dataset, before, record).nextShare({ ...record, about: claim.about }).number;
  // An audited rule's own file may have told of attempts in other journals, and a later number only has less δ.
  const isPaidFor =
    (record.number === due || (record.number > due && record.by === 'audit')) &&
    record.id === 1 + (before.attempts.at(-1)?.record.id ?? 0) &&
    Math.abs(record.delta / attemptDelta(record.number, record.confidence) - 1) < 1e-9;
  const isFair =
    record.bets.every(
      ([fraction, weight]) => fraction >= 0 && (fraction <= 1 || record.betsFollowOdds) && weight >= 0,
    ) && record.bets.reduce((sum, [, weight]) => sum + weight, 0) < 1 + 1e-9;
  const [drawn, [next]] = [new Set(sequence.drawn), sequence.wanted(labels, 1)];
  const hasGap =
    (sequence.verdict ?? 'undecided') === 'undecided' &&
    attempt.isClosed &&
    attempt.ownEntries.some(({ row }) => !drawn.has(row));
  const isMerged = record.targets.some((one) => one.class && log.isMerged(one.class, state.at, claim.classes));
  return [
    !isPaidFor && "The attempt's number or its δ is not what the journal's earlier attempts leave.",
    !isFair && "The attempt's bets are not those of a fair test.",
    hasGap &&
      next !== undefined &&
      `The draw reaches ${log.nameOf(next)}, for which the journal has no answer that counts.`,
    isMerged && record.by === 'label' && "The target's class has been merged with another since the audit.",
  ];
}

/** Whether the table holds all that the source read. Only then can an edit of those cells be noticed. */
export function holdsSourceCells({ attempt: { dataset, claim }, log }: Replay): boolean {
  return (
    claim.about === 'matches' ||
    dataset.answerColumn !== undefined ||
    (log.unidentified.length > 0 && log.unidentified.every((column) => dataset.columns.includes(column)))
  );
}

export function cellFaults(replay: Replay): Faults {
  const { attempt, log } = replay;
  const { dataset, state, claim } = attempt;
  const { answerColumn } = dataset;
  const [{ salt, claim: frozen }, position] = [state.record, dataset.columns.indexOf(answerColumn as string)];
  const differing = [...(position < 0 ? [] : log.answersOf(attempt.source).values())].flatMap(({ row, record }) => {
    // A skip counts against the claim whatever the cell says.
    if (record.label === null) return [];
    const cell = labelInCell(dataset.cellsOf(row)[position], {
      classes: log.scheme.partsOf(record.label),
      ...log.scheme.mark,
    });
    return keyOf(replay, cell) === keyOf(replay, record.label) ? [] : row;
  });
  const isEdited = salt !== undefined && holdsSourceCells(replay) && salt !== saltOf(dataset, log);
  const guesses = dataset.guesses && namedGuesses(dataset.guesses, new ClassNames(claim.classes, [], log.scheme));
  return [
    differing.length > 0
      ? `The column ${quoted(answerColumn as string)} does not say what the journal does, in ${rowNumbers(differing)}.`
      : isEdited &&
        `A cell that the source reads has changed since the audit, in ${listed((answerColumn === undefined ? log.unidentified : [answerColumn]).map(quoted))}.`,
    frozen.kind === 'guesses' &&
      !(guesses && holdsClasses(dataset.identities, frozen.predictions, leadsOf(guesses).classOf)) &&
      'The guesses in the table are not those that were audited.',
  ];
}

function keyOf({ attempt }: Replay, label: string = ''): string {
  return attempt.log.scheme.mapped(label, (name) =>
    attempt.state.record.declaredClasses?.includes(name) ? `=${name}` : classKey(name),
  );
}

/** The column that `label` wrote, if the table has it. It stands before `labelled_by`, unless it replaced another. */
export function writtenColumn({ attempt: { dataset } }: Replay): string | undefined {
  const { columns, identities, answerColumn } = dataset;
  return [columns[columns.indexOf(LABELLED_BY) - 1], 'prediction'].find(
    (name) => columns.includes(name) && name !== answerColumn && !identities.columns.includes(name),
  );
}

/** The table may have been written before a later job answered more rows, but not before a correction. */
export function labelFaults(replay: Replay, column: string): Faults {
  const [{ attempt, log }, rows] = [replay, mislabelledRows(replay, column)];
  if (rows.length === 0) return [];
  const earlier = log.before(1 + (attempt.state.closedAt ?? Infinity));
  const [then, now] = [earlier, log].map((some) => some.answersOf(attempt.source));
  const isUncorrected = [...then].every(([row, { at }]) => now.get(row)?.at === at);
  const wrongThen = isUncorrected ? mislabelledRows({ attempt, log: earlier }, column) : rows;
  const wrong = wrongThen.length < rows.length ? wrongThen : rows;
  const names = [column, LABELLED_BY].filter((name) => attempt.dataset.columns.includes(name)).map(quoted);
  return [
    wrong.length > 0 &&
      `The column ${names.join(' or ')} is not as the source's answers and the frozen predictions have it, in ${rowNumbers(wrong)}.`,
  ];
}

function mislabelledRows(replay: Replay, column: string): number[] {
  const { dataset } = replay.attempt;
  const { labelOf, isAnswered } = labelledRows(replay);
  const [written, by, answer] = [column, LABELLED_BY, dataset.answerColumn].map((name) =>
    dataset.columns.indexOf(name as string),
  );
  const [due, odd] = [new Map<string, number>(), new Map<number, string>()];
  for (let row = 0; row < dataset.rowCount; row++) {
    const cells = dataset.cellsOf(row);
    const twins = `${dataset.identities.highs.items[row]} ${dataset.identities.lows.items[row]} ${cells[answer]}`;
    const expected = `${twins} ${by >= 0 && isAnswered(row)} ${keyOf(replay, labelOf(row))}`;
    const found = `${twins} ${cells[by] === 'source'} ${keyOf(replay, cells[written].trim())}`;
    if (expected === found) continue;
    due.set(expected, (due.get(expected) ?? 0) + 1);
    odd.set(row, found);
  }
  // Identical rows trade numbers when a table is sorted, so they may hold each other's labels.
  return [...odd].flatMap(([row, found]) => {
    const left = due.get(found) ?? 0;
    due.set(found, left - 1);
    return left > 0 ? [] : row;
  });
}

const EXACT_FIELDS = [
  'about',
  'verdict',
  'confidence',
  'scope',
  'question',
  'declaredClasses',
  'isFresh',
  'isSetAside',
  'guess',
  'askOnce',
  'draws',
  'rows',
  'skips',
  'respelt',
  'coverage',
] as const;

export function ruleFaults(replay: Replay, rule: Rule, stated: Certificate): Faults {
  const { attempt, log } = replay;
  const [{ at }, frozen, found] = [attempt.state, attempt.sequence.chosen.rule as Rule, attempt.certificate()];
  const namings = [at, ...log.renamings.map((renaming) => renaming.at + 1)].map(
    (until) => (name: string) => log.renamed(name, at, until),
  );
  const nameOf = namings.find(
    (naming) => hashOfRule(kindOf(frozen).withClassNames(frozen, naming)) === hashOfRule(rule),
  );
  if (nameOf === undefined) return ['The rule is not the one that the audit tested.'];
  const follows = (claim: Claim, place: number): boolean =>
    claim.target === found.claims[place].target &&
    claim.class === (found.claims[place].class && nameOf(found.claims[place].class)) &&
    figuresFollow(replay, claim, found.claims[place], place);
  // Each later run may add rechecks.
  const [then, now] = [stated, found].map(({ consistency }) => consistency ?? { rows: 0, agreed: 0 });
  const teams = attempt.state.ratings.map((ratings) => JSON.stringify(teamSummary(ratings)));
  const edited = [
    ...(teams.includes(JSON.stringify(stated.team)) || !(stated.team ?? found.team) ? [] : ['team']),
    ...EXACT_FIELDS.filter((field) => JSON.stringify(stated[field]) !== JSON.stringify(found[field])),
    ...(stated.claims.every(follows) ? [] : ['claims']),
    ...(stated.ruleHash === hashOfRule(rule) ? [] : ['ruleHash']),
    ...(then.agreed <= now.agreed && then.rows - then.agreed <= now.rows - now.agreed ? [] : ['consistency']),
  ];
  return [
    edited.length > 0 &&
      `The rule's certificate differs from what the journal gives, in ${counted(edited.length, 'field')}: ${listed(edited.map(quoted))}.`,
  ];
}

/** An earlier version gave no estimate, and the tightest bounds that were ever reached. Such a bound follows if it passes as a target. */
function figuresFollow({ attempt }: Replay, stated: Claim, found: Claim, place: number): boolean {
  if (stated.estimate !== undefined || found.estimate === undefined)
    return (['estimate', 'count', 'of', 'lower', 'upper'] as const).every((figure) => stated[figure] === found[figure]);
  const { setup, drawn } = attempt.sequence.chosen.tests[place];
  const labels = new Map(Array.from(drawn, (row) => [row, attempt.labels.get(row)]));
  function passes(target: number, isLower: boolean): boolean {
    const isMet = isLower !== (stated.metric === 'false-positive-rate');
    const test = new MetricTest({ ...setup, target: { ...found, target } }, isMet ? 0 : setup.design.delta);
    test.advance(labels);
    return test.verdict === (isMet ? 'met' : 'missed');
  }
  return (
    (stated.lower <= found.lower || passes(stated.lower, true)) &&
    (stated.upper >= found.upper || passes(stated.upper, false))
  );
}
