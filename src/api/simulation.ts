// Replays a fully labelled table, to show what asking and the unlabeled rows are worth on it.

import { randomStream, shuffle } from '../base/math/random.ts';
import { InputError } from '../base/messages.ts';
import { type Dataset, plainBuilder } from '../data/dataset/dataset.ts';
import { ClassNames } from '../data/journal/class-names.ts';
import { explainingAssumptions } from '../interview/broken-assumption.ts';
import { type Command, refuseThirdClass } from '../interview/learning.ts';
import type { Answer, Evidence } from '../learn/learner.ts';
import { createPredictor } from '../rule/predictor.ts';
import { type Input, inputColumns, type Rule } from '../rule/rule.ts';
import { vectorSupplier } from './encoding.ts';
import { hintsFrom } from './hints.ts';
import { encoderPlan } from './inputs.ts';
import { chooseMethod, commandOf } from './methods.ts';
import type { EncoderOptions, LearnOptions } from './options.ts';
import { columnReader, type RowVector, rowEncoder } from './row-vectors.ts';

export interface LabelledRow {
  readonly cells: readonly string[];
  readonly label: string;
  /** As JSON, if the table has a column of vectors. */
  readonly vector?: string;
}

export interface SimulationOptions extends LearnOptions, EncoderOptions {
  readonly budget?: number;
  readonly runs?: number;
}

export interface Curve {
  readonly name: string;
  /** At each count of labels: the mean error on held-out rows, and its standard error over the runs. */
  readonly errors: readonly number[];
  readonly standardErrors: readonly number[];
}

export interface Simulation {
  readonly labels: readonly number[];
  readonly runs: number;
  readonly poolRows: number;
  readonly heldOutRows: number;
  /** The error of always naming the commonest class. */
  readonly constantError: number;
  readonly curves: readonly Curve[];
}

const LABEL_COUNTS = [5, 10, 25, 50, 100, 200, 400, 800, 1600, 3200];
const HELD_OUT = { share: 0.25, most: 50_000 };

export async function simulate(
  input: Input,
  table: readonly LabelledRow[],
  options: SimulationOptions,
  onRun?: (run: number) => void,
): Promise<Simulation> {
  const { budget = 200, runs = 5, seed = 0 } = options;
  if (table.length < 8)
    throw new InputError('A simulation needs at least 8 labelled rows. Use a fully labelled table.');
  const names = new ClassNames(
    options.classes ?? [],
    table.map(({ label }) => label),
  );
  const rows = table.map((row) => ({ ...row, label: names.nameOf(row.label) }));
  const heldOutRows = Math.min(HELD_OUT.most, Math.floor(rows.length * HELD_OUT.share));
  const most = Math.min(budget, rows.length - heldOutRows);
  const labels = [...LABEL_COUNTS.filter((count) => count < most), most];

  const results: Map<string, number[]>[] = [];
  for (let run = 0; run < runs; run++) {
    onRun?.(run);
    shuffle(rows, randomStream(seed, 'split', run));
    const trial = new Trial(input, rows.slice(heldOutRows), rows.slice(0, heldOutRows), labels, names.all);
    results.push(await trial.errors({ ...options, seed: seed + run }));
  }
  const counts = new Map<string, number>();
  for (const { label } of rows) counts.set(label, (counts.get(label) ?? 0) + 1);
  return {
    labels,
    runs,
    poolRows: rows.length - heldOutRows,
    heldOutRows,
    constantError: 1 - Math.max(...counts.values()) / rows.length,
    curves: [...results[0].keys()].map((name) =>
      curveOf(
        name,
        results.map((errors) => errors.get(name) as number[]),
      ),
    ),
  };
}

function curveOf(name: string, runs: readonly number[][]): Curve {
  const meanOf = (measure: (run: number[]) => number): number =>
    runs.reduce((sum, run) => sum + measure(run), 0) / runs.length;
  const errors = runs[0].map((_, at) => meanOf((run) => run[at]));
  const standardErrors = errors.map((mean, at) =>
    Math.sqrt(meanOf((run) => (run[at] - mean) ** 2) / Math.max(1, runs.length - 1)),
  );
  return { name, errors, standardErrors };
}

/** One split into a pool, in random order, and held-out rows. */
class Trial {
  private encoded: RowVector[] | undefined;

  constructor(
    private readonly input: Input,
    private readonly pool: readonly LabelledRow[],
    private readonly heldOut: readonly LabelledRow[],
    private readonly counts: readonly number[],
    private readonly classes: readonly string[],
  ) {}

  async errors(options: SimulationOptions): Promise<Map<string, number[]>> {
    const whole = this.datasetOf(this.pool, options);
    const command = commandOf(whole.pool, options.method);
    const plain = { seed: options.seed, maxTokens: options.maxTokens, form: options.form };
    const { name } = chooseMethod(whole, command, options);
    const alone: number[] = [];
    for (const count of this.counts)
      alone.push(...(await this.replay(this.datasetOf(this.pool.slice(0, count), {}), 'learn', plain, [count])));
    return new Map([
      [
        command === 'ask' ? `asking (${name})` : `${name}, random rows`,
        await this.replay(whole, command, options, this.counts),
      ],
      [
        'random rows',
        await this.replay(
          whole,
          'learn',
          {
            ...plain,
            embed: options.embed,
            classes: options.classes,
            descriptions: options.descriptions,
            examples: options.examples,
          },
          this.counts,
        ),
      ],
      ['no unlabeled data', alone],
    ]);
  }

  private datasetOf(rows: readonly LabelledRow[], options: SimulationOptions): Dataset {
    const { input } = this;
    const columns = [...inputColumns(input), options.vectors ?? ''];
    const builder = plainBuilder(input, { columns, ...encoderPlan(options) });
    for (const { cells, vector = '' } of rows) builder.add([...cells, vector]);
    return builder.build();
  }

  private async replay(
    dataset: Dataset,
    command: Command,
    options: SimulationOptions,
    counts: readonly number[],
  ): Promise<number[]> {
    const { name, learner, twoClassesOnly } = chooseMethod(dataset, command, options);
    refuseThirdClass(this.classes, twoClassesOnly);
    const hints = hintsFrom(options, this.input);
    const supplyVectors = vectorSupplier(dataset, options.embed);
    const { classes = [] } = options;
    const descriptions = new Map(
      classes.map((name) => [
        name,
        [options.descriptions, options.examples].flatMap((table = {}) =>
          Object.hasOwn(table, name) ? table[name] : [],
        ),
      ]),
    );
    let evidence: Evidence = { answers: [], classes, descriptions, hints };
    async function consult<Value>(work: () => Value): Promise<Value> {
      await supplyVectors((dataset.vectors && learner.vectorsWanted?.(evidence)) ?? {});
      return explainingAssumptions(name, dataset, evidence, work);
    }
    const errors: number[] = [];
    for (const count of counts) {
      while (evidence.answers.length < count) {
        const [request] =
          command === 'ask'
            ? await consult(() => learner.next(evidence, 1))
            : [{ row: evidence.answers.length, reason: 'given' }];
        if (request === undefined) break;
        const answer: Answer = { ...request, label: this.pool[request.row].label };
        evidence = { ...evidence, answers: [...evidence.answers, answer] };
      }
      errors.push(await this.errorOf((await consult(() => learner.rule(evidence))).rule, options));
    }
    return errors;
  }

  private async errorOf(rule: Rule, { embed }: SimulationOptions): Promise<number> {
    const [heldOut, predictor, read] = [this.heldOut, createPredictor(rule), columnReader(rule)];
    const encode = await rowEncoder(rule, embed);
    if (encode) this.encoded ??= await encode(heldOut.map(({ cells }) => cells));
    const wrong = heldOut.filter(
      ({ cells, label, vector = '' }, row) =>
        predictor.predict(cells, encode ? this.encoded?.[row] : read?.(vector)) !== label,
    );
    return wrong.length / heldOut.length;
  }
}
