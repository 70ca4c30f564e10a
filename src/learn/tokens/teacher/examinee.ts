// The teacher, as an estimate sees it.

import { argMax, softmaxRows, sum } from '../../../base/math/dense.ts';
import { printable, quoted } from '../../../base/wording.ts';
import { numberColumns } from '../../../rule/rule.ts';
import { describeToken } from '../../../rule/tokens/describe.ts';
import { BREAK } from '../../../rule/vocabulary.ts';
import type { Examinee, Opinion } from '../../accuracy/held-out.ts';
import { type Evidence, type LabelledAnswer, labelled } from '../../learner.ts';
import type { Graph } from '../features/graph.ts';
import { weighHints } from '../hints/hints.ts';
import { SAMPLE } from '../settings.ts';
import { collectExamples } from './examples.ts';
import { type Teacher, teach } from './teacher.ts';

export interface TeachersOpinion extends Opinion {
  readonly logits: Float64Array;
}

/** It keeps log odds finite. */
const TINY = 1e-9;

export function examineeOf(evidence: Evidence, teacher: Teacher): Examinee<TeachersOpinion> {
  const { space } = teacher;
  const { pool } = space.graph;
  const labels = labelled(evidence.answers);
  const sample = unlabelledGroups(space.graph, labels);
  const numberNames = numberColumns(pool.input).map(quoted);
  const facts: string[] = [];
  function factOf(term: number): string {
    facts[term] ??= `hold ${printable(describeToken(pool.vocabulary.token(term, undefined)))}`;
    return facts[term];
  }
  return {
    labels,
    rowCount: pool.rowCount,
    sample,
    inputOf: (row) => pool.groupOf(row),
    opinionsAfter(answers, groups) {
      const fewer = { ...evidence, answers };
      const examples = collectExamples(space, fewer, weighHints(pool, fewer), Infinity, new Set(groups));
      // Looking for slips would double a fold's time, and its opinions would be no better calibrated.
      return opinionsOf(teach(space, examples, false), groups);
    },
    opinions: () => opinionsOf(teacher, sample),
    traitsOf(group) {
      const terms = [...pool.termsOf(group)].filter((term) => term !== BREAK);
      const numbers = Array.from(pool.numbersOf(group), (value, at) => [numberNames[at], value] as const);
      return { facts: [...new Set(terms)].map(factOf), numbers: [['length in words', terms.length], ...numbers] };
    },
  };
}

/** The class is the teacher's, but the sureness is that of its plain regression, since votes are as sure of a mistake that they have spread. */
function opinionsOf(teacher: Teacher, groups: readonly number[]): TeachersOpinion[] {
  const { classes } = teacher.examples;
  const rows = teacher.space.featuresOfGroups(groups);
  const both = [teacher.logitsOf(rows), softmaxRows(teacher.plainLogitsOf(rows), classes.length)];
  return groups.map((_, row) => {
    const [logits, chances] = both.map((all) => all.subarray(row * classes.length, (row + 1) * classes.length));
    const leader = argMax(logits);
    const rest = Math.max(TINY, 1 - chances[leader]);
    return {
      logits,
      label: classes[leader],
      sureness: Math.log(Math.max(TINY, chances[leader]) / rest),
      chanceOfOther: (name) => (chances[classes.indexOf(name)] ?? 0) / rest,
    };
  });
}

/** A systematic sample of the rows that have no label, so a group comes up as often as its size warrants. */
function unlabelledGroups({ pool, groups, weights }: Graph, labels: readonly LabelledAnswer[]): number[] {
  const counts = new Map<number, number>();
  for (const { row } of labels) counts.set(pool.groupOf(row), (counts.get(pool.groupOf(row)) ?? 0) + 1);
  const open = weights.map(
    (weight, node) => weight * (1 - (counts.get(groups[node]) ?? 0) / pool.sizeOf(groups[node])),
  );
  const step = Math.max(1, sum(open) / SAMPLE.examined);
  const sample: number[] = [];
  let passed = 0;
  open.forEach((weight, node) => {
    for (passed += weight; (sample.length + 0.5) * step < passed; ) sample.push(groups[node]);
  });
  return sample;
}
