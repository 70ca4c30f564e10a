// The answers that it takes to certify a whole table, from nothing or from a model's guesses, beside BARGAIN's.

import { label } from '../../src/index.ts';
import { GUESSED, tasksNamed } from '../data/catalogue.ts';
import type { Task } from '../data/task.ts';
import { peerResult } from '../peers/peer.ts';
import { type Compared, headline, mean, outOf, whole } from '../support/figures.ts';
import { numbered, optionsFor, truthOf } from '../support/jobs.ts';
import { inTurn, type Suite } from '../support/suite.ts';
import { withNumberedClasses } from '../support/trials.ts';

const TEXTS = tasksNamed('customer_reviews finance_news hausa_news subjectivity news_sports sms_spam snips_intents');
const [TARGET, MOST_ROWS] = [0.95, 8000];
const HEADER = ['Task', 'Tuning', 'Rows', '`label`', 'BARGAIN', 'Ratio', 'On target'];

export const run: Suite = async (bench) => {
  const seeds = bench.seeds(5);
  async function measure(task: Task): Promise<Compared & { line: string[] }> {
    const kept = bench.rows(task).slice(0, MOST_ROWS);
    const [rows, peer] = 'guess' in kept[0] ? [kept, 'with_guesses'] : [withNumberedClasses(kept), 'with_model'];
    const runs = await inTurn(seeds, async (seed) => {
      const table = await label(numbered(rows), { ...optionsFor(rows), accuracy: TARGET, seed }, truthOf);
      if (table.certificate.verdict !== 'met') throw new Error(`${task.name} was not certified with the seed ${seed}.`);
      const accuracy = mean(rows.map((row, at) => Number(table.predictions[at] === row.label)));
      return { answers: table.labelsUsed, isTrue: accuracy >= TARGET };
    });
    const ours = mean(runs.map(({ answers }) => answers));
    const theirs = peerResult<number>(`cascade.${peer}`, { rows, target: TARGET, seeds });
    const figures = [...[rows.length, ours, theirs].map(whole), (ours / theirs).toFixed(2)];
    const line = bench.shown([task.name, task.tuning, ...figures, outOf(runs.map(({ isTrue }) => isTrue))]);
    return { task, ratio: ours / theirs, line };
  }
  const [texts, guessed] = [await inTurn(bench.chosen(TEXTS), measure), await inTurn(bench.chosen(GUESSED), measure)];
  return {
    labelling: [HEADER, ...texts.map(({ line }) => line)],
    guesses: [HEADER, ...guessed.map(({ line }) => line)],
    headlines: [
      headline('Labels to certify a whole table', 'BARGAIN', texts),
      headline("Labels to mend an LLM's labels", 'BARGAIN', guessed),
    ],
  };
};
