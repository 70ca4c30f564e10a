// The ranges of `count` and of an audit with no target, beside the textbook's from as many random labels.

import { audit, count } from '../../src/index.ts';
import { tasksNamed } from '../data/catalogue.ts';
import type { Row } from '../data/task.ts';
import { mean, outOf } from '../support/figures.ts';
import { numbered, truthOf } from '../support/jobs.ts';
import { inTurn, type Suite } from '../support/suite.ts';

const Z = 1.96;

interface Job {
  readonly answers: number;
  readonly runs: number;
  truth(rows: readonly Row[]): number;
  range(rows: readonly Row[], budget: number, seed: number): Promise<{ lower: number; upper: number } | undefined>;
}

const COUNT: Job = {
  answers: 600,
  runs: 5,
  truth: (rows) => mean(rows.map(({ label }) => Number(label === rows[0].label))),
  range: async (rows, budget, seed) =>
    (await count(rows, { text: 'text', budget, seed }, truthOf)).shares.find((one) => one.class === rows[0].label),
};

const AUDIT: Job = {
  answers: 200,
  runs: 40,
  truth: (rows) => mean(rows.map(({ label, guess }) => Number(label === guess))),
  range: async (rows, budget, seed) =>
    (await audit({ guess: 'guess' }, rows, { budget, seed }, truthOf)).certificate.claims[0],
};

const wilsonWidth = (share: number, draws: number): number =>
  (2 * Z * Math.sqrt((share * (1 - share)) / draws + (Z / (2 * draws)) ** 2)) / (1 + Z ** 2 / draws);

export const run: Suite = async (bench) => {
  const lines = await inTurn(
    bench.chosen(tasksNamed('finance_news subjectivity sms_spam climate_stance')),
    async (task) => {
      const rows = numbered(bench.rows(task));
      const [name, job] = 'guess' in rows[0] ? ['`audit`', AUDIT] : ['`count`', COUNT];
      const truth = job.truth(rows);
      const found = await inTurn(bench.seeds(job.runs), (seed) => job.range(rows, job.answers, seed));
      const ranges = found.map((range) => range ?? { lower: 0, upper: 1 });
      const widths = [mean(ranges.map(({ lower, upper }) => upper - lower)), wilsonWidth(truth, job.answers)];
      const holding = outOf(ranges.map(({ lower, upper }) => lower <= truth && truth <= upper));
      return bench.shown([
        `${name}, ${task.name}`,
        task.tuning,
        holding,
        ...widths.map((width) => (100 * width).toFixed(1)),
      ]);
    },
  );
  return { counting: [['Job', 'Tuning', 'The range holds', 'Width, in points', "Wilson's"], ...lines] };
};
