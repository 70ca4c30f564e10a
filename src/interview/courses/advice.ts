// What a run that labels a table should say early, while it can still save answers.

import { option } from '../../base/messages.ts';
import { isAccuracyAlone, levelOf } from '../../certify/audit/metrics.ts';
import { repeatedAnswers } from '../../data/dataset/equal-inputs.ts';
import { consistencyOf } from '../../data/journal/rechecks.ts';
import { hasColumns } from '../../rule/rule.ts';
import type { Certification } from '../certification.ts';

const AS_GUESSES = `To have it checked instead, stop, and run the same command with yourself as the source and the same ${option('journal')}. Its answers are then guesses.`;

/** The rechecks and the answers before anything is said, and the shares of the table that count as much. */
const ENOUGH = { rechecks: 10, answers: 100, repeats: 10, repeatedShare: 0.1, dearShare: 0.5 };

/** `leastTotal` is the low end of the forecast of the answers in all. The sentences hold no figure, so that each is said once. */
export function adviceFor(certification: Certification, leastTotal: number = 0): string[] {
  const { learning, source, goal } = certification;
  const { log, dataset } = learning;
  const { rows, agreed } = consistencyOf(log, source);
  const isProgram = source.kind !== 'person';
  const level = Math.max(...goal.targets.map(levelOf));
  // A class's recall or precision can be dear merely because the class is rare.
  const isDear =
    isAccuracyAlone(goal.targets) &&
    log.spentBy(source.name) >= ENOUGH.answers &&
    leastTotal > ENOUGH.dearShare * dataset.rowCount;
  const noise =
    rows >= ENOUGH.rechecks && rows - agreed > 1 && agreed < level * rows
      ? 'The source disagrees with itself more often than the target allows, so the target will mostly buy its noise.'
      : isDear && dataset.guesses === undefined && log.sourceNames.length === 1
        ? "The source's answers follow the inputs so loosely that the target takes most of the table. If the source is a model, that mostly buys its mistakes."
        : undefined;
  return [
    isProgram && noise !== undefined && `${noise} ${AS_GUESSES}`,
    wouldAskOnceSave(certification) &&
      `Many questions repeat an input, and the source has answered each repeat alike. If it always does, ${option('askOnce')} saves those.`,
  ].filter((sentence) => sentence !== false);
}

function wouldAskOnceSave({ learning: { log, dataset }, goal, source }: Certification): boolean {
  if (goal.askOnce || dataset.pool.kind !== 'tokens' || !hasColumns(dataset.input)) return false;
  const answers = log.answersOf(source);
  if (answers.size - new Set(Array.from(answers.keys(), (row) => dataset.pool.groupOf(row))).size < ENOUGH.repeats)
    return false;
  const { repeats, conflict } = repeatedAnswers(answers, dataset, log);
  return conflict === undefined && repeats >= Math.max(ENOUGH.repeats, ENOUGH.repeatedShare * answers.size);
}
