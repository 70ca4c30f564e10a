import { argMax } from '../../../base/math/dense.ts';
import { type Random, randomIndex } from '../../../base/math/random.ts';
import type { ClassHint } from '../hints/hints.ts';
import { holdersOf, holds } from '../hints/holders.ts';
import type { Asked } from './asked.ts';

/** A group that holds tokens of a hinted class with no label yet. The classes take turns, and none takes over half the questions. */
export function holdingHints(asked: Asked, unmet: readonly ClassHint[], random: Random): number | undefined {
  const { pool } = asked.space.graph;
  const searches = [...new Set(unmet.map(({ label }) => label))].map((name) => {
    const classHints = unmet.filter(({ label }) => label === name);
    const holders = [...new Set(classHints.flatMap((classHint) => holdersOf(pool, classHint)))];
    const open = holders.filter((group) => !asked.groups.has(group));
    return { classHints, open, tries: holders.length - open.length };
  });
  const due = searches.filter(({ open, tries }) => open.length > 0 && 2 * tries <= asked.groups.size);
  if (due.length === 0) return undefined;
  const { classHints, open } = due[argMax(due.map(({ tries }) => -tries))];
  const counts = open.map((group) => classHints.filter((classHint) => holds(pool, group, classHint)).length);
  const most = counts[argMax(counts)];
  const likeliest = open.filter((_, at) => counts[at] === most);
  return likeliest[randomIndex(random, likeliest.length)];
}
