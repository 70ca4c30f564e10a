import { classesSeen, type Evidence, type RowRequest } from '../../../learner/learner.ts';
import { type Random, randomIndex } from '../../../math/random.ts';
import { QUESTIONS } from '../../settings.ts';
import { weighHints } from '../hints/hints.ts';
import type { FeatureSpace } from '../space/features.ts';
import { Asked } from './asked.ts';
import { type CloseCall, findCloseCalls, mostTypicalCloseCall } from './boundary.ts';
import { leastReached } from './exploration.ts';
import { holdingHints } from './hinted-rows.ts';

export function chooseQuestions(space: FeatureSpace, evidence: Evidence, count: number, random: Random): RowRequest[] {
  const { pool, groups } = space.graph;
  const asked = new Asked(space, evidence.answers, weighHints(pool, evidence));
  const { classes, taught } = asked.examples;
  const seen = classesSeen(evidence.answers);
  const unmet = taught.filter(({ label }) => !seen.includes(label));
  const classIsMissing = [...evidence.classes, ...classes].some((name) => !seen.includes(name));
  let doubts: CloseCall[] | undefined;

  function onBoundary(): number | undefined {
    const turn = asked.groups.size;
    // While classes have under two labels each, there are probably more to find.
    if (classes.length < 2 || turn < Math.max(QUESTIONS.opening, 2 * classes.length)) return undefined;
    if (turn % (classIsMissing ? 2 : QUESTIONS.exploreEvery) === 0) return undefined;
    doubts ??= findCloseCalls(asked, random);
    return mostTypicalCloseCall(asked, doubts);
  }

  function choose(): { group: number | undefined; reason: string } {
    const hinted = holdingHints(asked, unmet, random);
    if (hinted !== undefined) return { group: hinted, reason: 'hint' };
    const doubted = onBoundary();
    const node = doubted ?? leastReached(asked, random);
    const group = node === undefined ? asked.firstOpenGroup() : groups[node];
    return { group, reason: doubted === undefined ? 'explore' : 'boundary' };
  }

  const requests: RowRequest[] = [];
  while (requests.length < count) {
    const { group, reason } = choose();
    if (group === undefined) break;
    asked.add(group);
    const rows = pool.rowsOf(group);
    requests.push({ row: rows[randomIndex(random, rows.length)], reason });
  }
  return requests;
}
