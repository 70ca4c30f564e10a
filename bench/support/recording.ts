// The planner's settings are compared on recordings of the token learner, which makes a run a hundred times quicker.
// A recording holds the questions of a run that never audits, and the learner's beliefs at many counts of answers.

import type { InterviewOptions } from '../../src/api/options.ts';
import { askRun } from '../../src/api/start.ts';
import type { Dataset } from '../../src/data/dataset/dataset.ts';
import { AnswerLog } from '../../src/data/journal/answer-log.ts';
import { Planner } from '../../src/interview/planner.ts';
import { QuestionLoop, type Run } from '../../src/interview/question-loop.ts';
import type { Result } from '../../src/interview/result.ts';
import type { Beliefs } from '../../src/learn/beliefs.ts';
import { classesSeen, type Learner, type RowRequest } from '../../src/learn/learner.ts';
import { sourceOf } from '../../src/rule/source.ts';
import { withSettings } from './settings.ts';

export interface Recording {
  readonly rows: number[];
  readonly stages: (Omit<Beliefs, 'chancesOf'> & { answers: number; chances: Float32Array[] })[];
}

export interface LoadedTask {
  readonly dataset: Dataset;
  readonly labels: readonly string[];
  /** The class that the targets for one class are about. */
  readonly positive: string;
}

export function startRun({ dataset }: LoadedTask, options: InterviewOptions): Run<number, Result> {
  const inputs = {
    dataset,
    log: new AnswerLog(dataset, undefined, { source: sourceOf('person') }),
    warnings: [],
    rowAt: (row: number) => row,
  };
  return askRun(inputs, options);
}

const FREQUENT_REVIEWS = ['PLANNING.firstReview=15', 'PLANNING.reviewGrowth=1.15'];
const ANSWERS = 420;

export async function recordingOf(task: LoadedTask, seed: number): Promise<Recording> {
  const recording: Recording = { rows: [], stages: [] };
  const run = startRun(task, { accuracy: 0.95, seed });
  const learner = run.learning?.setup.method.learner as Required<Learner>;
  const { beliefs } = learner;
  const real = Reflect.get(Planner.prototype, 'learningState');
  Reflect.set(Planner.prototype, 'learningState', function (this: Planner, funds: object) {
    return { ...real.call(this, funds as never), mayAudit: false, insists: true };
  });
  learner.beliefs = (evidence) => {
    const found = beliefs(
      evidence,
      classesSeen(evidence.answers).find((name) => name === task.positive),
    ) as Beliefs;
    const { chancesOf, ...plain } = found;
    const chances = task.labels.map((_, row) => Float32Array.from(chancesOf(row)));
    recording.stages.push({ ...plain, answers: evidence.answers.length, chances });
    return found;
  };
  await withSettings(FREQUENT_REVIEWS, async () => {
    const interview = new QuestionLoop(run);
    for (let question = await interview.next(); question; question = await interview.next()) {
      await interview.answer(question, task.labels[question.index]);
      if (recording.rows.push(question.index) === ANSWERS) return;
    }
  });
  Reflect.set(Planner.prototype, 'learningState', real);
  return recording;
}

/** Makes a run's learner play a recording back. Rows that an audit drew teach it nothing, and nor do any past the recording's end. */
export function playBack({ learning }: Run<number, unknown>, { rows, stages }: Recording, rowCount: number): void {
  const learner = learning?.setup.method.learner as Required<Learner>;
  const order = [...new Set([...rows, ...Array(rowCount).keys()])];
  learner.next = ({ answers }, count) => {
    const taken = new Set(answers.map(({ row }) => row));
    const requests: RowRequest[] = [];
    for (let at = 0; at < order.length && requests.length < count; at++)
      if (!taken.has(order[at])) requests.push({ row: order[at], reason: 'recorded' });
    return requests;
  };
  learner.beliefs = ({ answers }) => {
    const taught = answers.filter(({ reason }) => reason !== 'audit').length;
    const stage = stages.reduce((best, one) =>
      Math.abs(one.answers - taught) < Math.abs(best.answers - taught) ? one : best,
    );
    return { ...stage, chancesOf: (row) => stage.chances[row] };
  };
}
