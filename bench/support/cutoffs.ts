import type { Rule } from '../../src/index.ts';
import type { Row } from '../data/task.ts';

/** The cut-off with the fewest errors, by a sweep over the sorted scores. The class 1 lies above it. */
export function bestCutoff(rows: readonly Row[]): { rule: Rule; error: number } {
  const sorted = rows.map(({ score, label }) => ({ score: Number(score), label })).sort((a, b) => b.score - a.score);
  let wrong = sorted.filter(({ label }) => label === '1').length;
  let best = { cutoff: sorted[0].score + 1, wrong };
  for (const [at, { score, label }] of sorted.entries()) {
    wrong += label === '1' ? -1 : 1;
    if (sorted[at + 1]?.score !== score && wrong < best.wrong) best = { cutoff: score, wrong };
  }
  const rule: Rule = { format: 1, kind: 'cutoff', column: 'score', cutoff: best.cutoff, above: '1', below: '0' };
  return { rule, error: best.wrong / rows.length };
}
