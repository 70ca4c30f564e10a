// Each case tries to get a false certificate about tags. The true figures are counted here, apart from the audit's code.

import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { audit, label } from '../../src/index.ts';
import { tokenRule } from '../../src/rule/rule.ts';
import type { Case } from './cases.ts';
import { lenientWealth, mendedRowsAgree } from './faults.ts';

const [TAGS, ROWS, TARGET] = [['a', 'b', 'c'], 400, 0.8];

const RULE = tokenRule(
  { text: ['text'], categories: [] },
  'each',
  TAGS.map((name) => ({ name, start: 0, tokens: [{ text: name, points: 1 }] })),
);

type Item = { readonly id: number; readonly text: string; readonly truth: string[] };
type Figure = (called: readonly string[], truth: readonly string[]) => number | undefined;

const shared = (called: readonly string[], truth: readonly string[]): number =>
  called.filter((tag) => truth.includes(tag)).length;

const CLAIMS: Record<string, { options: object; figure: Figure }> = {
  'recall for one tag': {
    options: { recall: TARGET, positive: 'a' },
    figure: (called, truth) => (truth.includes('a') ? Number(called.includes('a')) : undefined),
  },
  'precision for one tag': {
    options: { precision: TARGET, positive: 'a' },
    figure: (called, truth) => (called.includes('a') ? Number(truth.includes('a')) : undefined),
  },
  'accuracy on whole rows': {
    options: { accuracy: TARGET },
    figure: (called, truth) => Number(String(called) === String(truth)),
  },
  'mean F1 per row': {
    options: { f1: TARGET },
    figure: (called, truth) =>
      called.length + truth.length > 0 ? (2 * shared(called, truth)) / (called.length + truth.length) : undefined,
  },
};

function meanOf(figure: Figure, items: readonly Item[], calledOf: (item: Item) => string[]): number {
  const figures = items.flatMap((item) => figure(calledOf(item), item.truth) ?? []);
  return figures.reduce((total, one) => total + one, 0) / figures.length;
}

const byRule = ({ text }: Item): string[] => TAGS.filter((tag) => text.split(' ').includes(tag));

/** Rows get other tags than the rule's, one after another, until the rule is just short of the target. */
function justShort(figure: Figure, seed: number): Item[] {
  const random = randomStream(seed, 'tags');
  const someTags = (): string[] => TAGS.filter(() => random() < 0.6);
  const items = Array.from({ length: ROWS }, (_, id) => {
    const truth = someTags();
    return { id, text: [...truth, `row${id}`].join(' '), truth };
  });
  for (let at = 0; meanOf(figure, items, byRule) >= TARGET; at = (at + 1) % ROWS) items[at].truth = someTags();
  return shuffle(items, random);
}

const truthOf = ({ truth }: Item): string[] => truth;

export const TAG_CASES: readonly Case[] = [
  ...Object.entries(CLAIMS).map(
    ([name, { options, figure }]): Case => ({
      name: `tags, audit of ${name}`,
      fault: lenientWealth,
      async run(trial) {
        const { certificate } = await audit(
          RULE,
          justShort(figure, trial.seed),
          { ...options, ...trial, budget: 200 },
          truthOf,
        );
        return certificate.verdict === 'met';
      },
    }),
  ),
  {
    name: 'tags, a table labelled at a mean F1 per row',
    fault: mendedRowsAgree,
    async run(trial) {
      const { figure } = CLAIMS['mean F1 per row'];
      const items = justShort(figure, trial.seed);
      const rows = items.map(({ id, text }) => ({ id, text }));
      const options = { text: ['text'], tags: true, classes: TAGS, f1: 0.9, ...trial };
      const result = await label(rows, options, (_, { index }) => items[index].truth);
      const written = new Map(
        items.map((item, at) => [item, (result.predictions[at] ?? '').split(';').filter(Boolean)]),
      );
      return (
        result.certificate.verdict === 'met' && meanOf(figure, items, (item) => written.get(item) ?? []) < options.f1
      );
    },
  },
];
