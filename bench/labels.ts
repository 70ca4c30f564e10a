// Error per label, as a ratio to the strongest scikit-learn pipeline. docs/benchmarks.md gives the protocol.

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chartFigure } from '../src/app/report/chart.ts';
import { htmlPage } from '../src/app/report/html.ts';
import { openEncoder } from '../src/io/services/encoders/encoder.ts';
import * as SETTINGS from '../src/learn/tokens/settings.ts';
import type { Series } from '../src/papers/experiment.ts';
import { median } from './command.ts';
import type { Form, Measurement, Trial } from './labels/measure.ts';
import { constantError, encodedTrial, measure, scoreTrial, tokenTrial } from './labels/measure.ts';
import {
  type Kind,
  type Mode,
  PROTOCOLS,
  readPeerResults,
  readTask,
  taskNames,
  wasTunedOn,
  withIdleColumns,
} from './labels/tasks.ts';

const text = { type: 'string' } as const;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    kind: text,
    mode: text,
    only: text,
    runs: text,
    'max-tokens': text,
    report: text,
    idle: text,
    peer: text,
    'peer-in': text,
    embed: text,
    form: { ...text, multiple: true, default: ['rule'] },
    names: { type: 'boolean' },
    budgets: text,
    set: { ...text, multiple: true, default: [] },
  },
});
if (positionals.length === 0) {
  console.error(
    'Usage: npm run bench:labels -- DIR… [--kind tokens|tables|scores] [--mode active|passive] [--only A,B]',
  );
  console.error('       [--runs N] [--max-tokens N] [--report FILE.html] [--idle noise|row-number] [--peer NAME]');
  console.error(
    '       [--peer-in DIR] [--embed MODEL] [--form rule|model]… [--names] [--budgets 25,100] [--set TEACHER.caution=0]…',
  );
  process.exit(2);
}

const mean = (numbers: number[]): number => numbers.reduce((sum, value) => sum + value, 0) / numbers.length;
const percents = (shares: number[]): string => shares.map((share) => (100 * share).toFixed(2).padStart(6)).join('');

const maxTokens = values['max-tokens'] === undefined ? undefined : Number(values['max-tokens']);

const forms = values.form as Form[];
const budgetsOf = (kind: Kind): readonly number[] => values.budgets?.split(',').map(Number) ?? PROTOCOLS[kind].budgets;

const encoder = values.embed === undefined ? undefined : await openEncoder(values.embed);

interface Outcome extends Measurement {
  readonly name: string;
  /** The form, and any settings that were changed. */
  readonly variant: string;
  readonly theirs: number[] | undefined;
}

function geometricMean(kind: Kind, losses: number[]): number {
  return Math.exp(mean(losses.map((loss) => Math.log(loss + PROTOCOLS[kind].cushion))));
}

function describe(kind: Kind, outcomes: Outcome[]): string {
  const ours = outcomes.flatMap(({ losses, theirs }) => (theirs ? losses : []));
  const ratio =
    geometricMean(kind, ours) /
    geometricMean(
      kind,
      outcomes.flatMap(({ theirs }) => theirs ?? []),
    );
  const length = median(outcomes.flatMap(({ lengths }) => lengths));
  return [ours.length > 0 ? `ratio ${ratio.toFixed(3)}` : 'no peer', length > 0 && `tokens ${length}`]
    .filter(Boolean)
    .join('  ');
}

async function run(folder: string, name: string, kind: Kind, mode: Mode): Promise<Outcome[]> {
  const plain = readTask(join(folder, kind, `${name}.csv`));
  const task = values.idle ? withIdleColumns(plain, values.idle as 'noise' | 'row-number') : plain;
  async function newTrial(): Promise<Trial> {
    if (kind === 'scores') return scoreTrial(task);
    const bare = encoder ? await encodedTrial(task, encoder.embed) : tokenTrial(task, kind === 'tables');
    return { ...bare, classes: values.names ? [...new Set(task.labels)].sort() : [] };
  }
  const trial = await newTrial();
  const [runs, budgets] = [Number(values.runs ?? PROTOCOLS[kind].runs), budgetsOf(kind)];
  const all = readPeerResults(values['peer-in'] ?? folder, kind, mode, values.peer).get(name);
  const places = budgets.map((budget) => (PROTOCOLS[kind].budgets as readonly number[]).indexOf(budget));
  const theirs = all && !places.includes(-1) ? places.map((place) => all[place]) : undefined;
  const constant = kind !== 'scores' ? constantError(task, trial) : undefined;
  const outcomes: Outcome[] = [];
  for (const change of ['', ...values.set]) {
    const restore = changeSetting(change);
    // A trial keeps its features, so a change to those needs a new one.
    const own = /^(?:SAMPLE|POSITION|MEANING)/.test(change) ? await newTrial() : trial;
    measure(task, own, { kind, mode, runs, budgets, forms, maxTokens }).forEach((measurement, at) => {
      const outcome = { name, theirs, variant: `${forms[at]} ${change}`.trim(), ...measurement };
      const excess = Math.max(...outcome.losses) - (constant ?? 1);
      const note = excess > 0 ? `  ${(100 * excess).toFixed(2)} points over the common class` : '';
      console.log(
        `${mode.padEnd(8)}${name.padEnd(22)}${percents(outcome.losses)}  ${outcome.variant}: ${describe(kind, [outcome])}${note}`,
      );
      outcomes.push(outcome);
    });
    restore();
  }
  return outcomes;
}

/** Takes a change such as TEACHER.caution=0, and gives a function that undoes it. */
function changeSetting(change: string): () => void {
  if (change === '') return () => {};
  const [, groupName, name, value] = /^(\w+)\.(\w+)=(.+)$/.exec(change) ?? [];
  const group = Reflect.get(SETTINGS, groupName);
  if (group?.[name] === undefined) throw new Error(`There is no setting for ${change}.`);
  const before = { ...group };
  group[name] = Number(value);
  return () => Object.assign(group, before);
}

/** Prints a line for each task, and returns the typical curves: ours and the peer's. */
async function compare(kind: Kind, mode: Mode): Promise<Series[]> {
  const outcomes: Outcome[] = [];
  for (const folder of positionals) {
    for (const name of taskNames(folder, kind))
      if (values.only?.split(',').includes(name) ?? true) outcomes.push(...(await run(folder, name, kind, mode)));
  }
  for (const variant of new Set(outcomes.map((outcome) => outcome.variant))) {
    for (const wasTuned of [true, false]) {
      const some = outcomes.filter((outcome) => outcome.variant === variant && wasTunedOn(outcome.name) === wasTuned);
      const which = `${some.length} ${wasTuned ? 'tuned on' : 'left out of tuning'}`;
      if (some.length > 0) console.log(`${kind}, ${mode}, ${variant}, ${which}: ${describe(kind, some)}`);
    }
  }
  const pairs = outcomes.flatMap(({ losses, theirs, variant }) =>
    theirs && variant === forms[0] ? [[losses, theirs]] : [],
  );
  const [budgets, { cushion }] = [budgetsOf(kind), PROTOCOLS[kind]];
  return (pairs.length > 0 ? ['fewlabel', 'scikit-learn'] : []).map((name, side) => ({
    name: `${name}, ${mode === 'active' ? 'asking' : 'given labels'}`,
    style: 'joined-dots',
    points: budgets.map((budget, at) => [
      budget,
      100 *
        (geometricMean(
          kind,
          pairs.map((pair) => pair[side][at]),
        ) -
          cushion),
    ]),
  }));
}

const figures: string[] = [];
for (const kind of (values.kind ? [values.kind] : ['tokens', 'tables', 'scores']) as Kind[]) {
  const series: Series[] = [];
  for (const mode of (values.mode ? [values.mode] : ['active', 'passive']) as Mode[])
    series.push(...(await compare(kind, mode)));
  const [title, loss] = {
    tokens: ['Token rules', 'error'],
    tables: ['Rules with numbers', 'error'],
    scores: ['Cut-offs', 'regret'],
  }[kind];
  const chart = {
    title,
    caption: 'Geometric mean over the tasks.',
    x: { label: 'labels', log: true },
    y: { label: `${loss}, %` },
    series,
  };
  if (series.length > 0) figures.push(chartFigure(chart));
}
if (values.report !== undefined) writeFileSync(values.report, htmlPage('Error against labels', figures));
