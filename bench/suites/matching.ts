// The pairwise F1 of `match` on whole tables, beside three peers'.

import { RecordPool } from '../../src/data/records/record-pool.ts';
import { matchLearner } from '../../src/learn/matching/learner.ts';
import type { MatchEvidence } from '../../src/learn/matching/match-learner.ts';
import { RECORDS } from '../data/catalogue.ts';
import { f1Of, interview, matchingTask } from '../matching/tasks.ts';
import { peerResult } from '../peers/peer.ts';
import { headline, mean } from '../support/figures.ts';
import type { Suite } from '../support/suite.ts';

const [BUDGETS, PEERS] = [
  [0, 50],
  ['TF-IDF', 'Splink', 'dedupe'],
];

export const run: Suite = async (bench) => {
  const lines = [['Task', 'Tuning', 'No answer', '50 answers', ...PEERS]];
  const measured = bench.chosen(RECORDS).map((task) => {
    const pairs = bench.rows(task, 'matches').map(({ left, right }) => [left, right]);
    const tables = (pairs[0][1].startsWith('R') ? ['left', 'right'] : ['left']).map((name) => bench.rows(task, name));
    const matching = matchingTask(tables, pairs);
    const pool = new RecordPool(matching.records);
    const runs = bench.seeds(3).map((seed) => {
      const learner = matchLearner(pool, { seed });
      let evidence: MatchEvidence | undefined;
      return BUDGETS.map((budget) => {
        evidence = interview(matching, learner, budget, evidence);
        return f1Of(matching, learner.rule(evidence).links);
      });
    });
    const ours = BUDGETS.map((_, at) => mean(runs.map((scores) => scores[at])));
    const theirs = PEERS.map((tool) => peerResult<number | null>('matching.score', { tool, tables, pairs }));
    lines.push(bench.shown([task.name, task.tuning, ...[...ours, ...theirs].map((score) => score?.toFixed(1) ?? '')]));
    return { task, ratios: ours.map((score) => (101 - score) / (101 - Math.max(...theirs.map(Number)))) };
  });
  const headlines = ['Errors in matching, with no answer', 'Errors in matching, with 50 answers'].map((what, at) =>
    headline(
      what,
      'The best of three tools',
      measured.map(({ task, ratios }) => ({ task, ratio: ratios[at] })),
    ),
  );
  return { matching: lines, headlines };
};
