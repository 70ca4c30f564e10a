// How often `check` raises the alarm on rows that have changed, and on rows that have not.

import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { check, learn, type Rule } from '../../src/index.ts';
import { tasksNamed } from '../data/catalogue.ts';
import type { Row } from '../data/task.ts';
import { outOf } from '../support/figures.ts';
import { optionsFor } from '../support/jobs.ts';
import type { Suite } from '../support/suite.ts';

const TASKS = tasksNamed('emotion_id hausa_news letters tacred_relation snips_intents');
const [LABELS, ROWS, NEW_ROWS, FACTORS, MOST_ROWS] = [150, 500, 50, [0.5, 2, 100], 6000];

function ruleOn(rows: readonly Row[]): Rule {
  const labelled = rows.map((row, at) => ({ ...row, label: at < LABELS ? row.label : '' }));
  return learn(labelled, { ...optionsFor(rows), label: 'label' }).rule;
}

export const run: Suite = async (bench) => {
  const lines = bench.chosen(TASKS).map((task) => {
    const rows = bench.rows(task).slice(0, MOST_ROWS);
    const [early, late] = [rows.slice(0, rows.length / 2), rows.slice(rows.length / 2)];
    const alarms = (isShifted: (fresh: Row[], seed: number) => boolean): string =>
      outOf(bench.seeds(20).map((seed) => isShifted(shuffle([...late], randomStream('shifts', seed)), seed)));
    const [rule, [column], classes] = [
      ruleOn(early),
      Object.keys(rows[0]),
      [...new Set(rows.map(({ label }) => label))],
    ];

    function hasNewClass(fresh: readonly Row[], seed: number): boolean {
      const isNew = ({ label }: Row): boolean => label === classes[seed % classes.length];
      const old = fresh.filter((row) => !isNew(row)).slice(0, ROWS - NEW_ROWS);
      return check(ruleOn(early.filter((row) => !isNew(row))), [...old, ...fresh.filter(isNew).slice(0, NEW_ROWS)])
        .shifted;
    }
    function isRescaled(fresh: readonly Row[], seed: number): boolean {
      const factor = FACTORS[seed % FACTORS.length];
      return check(
        rule,
        fresh.slice(0, ROWS).map((row) => ({ ...row, [column]: factor * Number(row[column]) })),
      ).shifted;
    }
    return bench.shown([
      task.name,
      task.tuning,
      alarms((fresh) => check(rule, fresh.slice(0, ROWS)).shifted),
      // Of two classes, one alone would make no rule.
      classes.length > 2 ? alarms(hasNewClass) : '',
      column === 'text' ? '' : alarms(isRescaled),
    ]);
  });
  return { shifts: [['Task', 'Tuning', 'No change', 'A new class', 'A rescaled number'], ...lines] };
};
