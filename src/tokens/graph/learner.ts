import { type Answer, classesSeen, type Learner, type LearnerOptions, labelled } from '../../learner/learner.ts';
import { randomStream } from '../../math/random.ts';
import { type RuleClass, type TokenRule, tokenRule } from '../../rule/rule.ts';
import type { TokenPool } from '../token-pool.ts';
import { distil } from './distil.ts';
import { collectExamples, type Examples } from './examples.ts';
import { FeatureSpace } from './features.ts';
import { buildGraph } from './graph.ts';
import { composeLesson } from './lesson.ts';
import { tokenOutlook } from './outlook.ts';
import { labelPool } from './pool-labels.ts';
import { chooseQuestions } from './questions.ts';

/** The feature space depends on the pool alone, so learners share it. Nothing else is kept between calls. */
const spaces = new WeakMap<TokenPool, FeatureSpace>();

function spaceOf(pool: TokenPool): FeatureSpace {
  const space = spaces.get(pool) ?? new FeatureSpace(buildGraph(pool));
  spaces.set(pool, space);
  return space;
}

/** The default token learner; docs/token-learner.md explains it. */
export function createGraphLearner(pool: TokenPool, { seed, maxTokens }: LearnerOptions): Learner {
  function learnClasses(examples: Examples): RuleClass[] {
    const space = spaceOf(pool);
    const labels = labelPool(space, examples);
    // Thinning spreads the points over more tokens, which a limited rule cannot afford.
    return distil(composeLesson(space.graph, examples, labels, maxTokens === undefined), maxTokens);
  }

  function ruleFrom(answers: readonly Answer[]): TokenRule {
    const names = classesSeen(answers);
    const classes =
      names.length < 2
        ? names.map((name) => ({ name, start: 0, tokens: [] }))
        : learnClasses(collectExamples(spaceOf(pool), answers));
    return tokenRule(pool.input, 'sum', classes);
  }

  return {
    next: (evidence, count) =>
      chooseQuestions(spaceOf(pool), evidence, count, randomStream(seed, 'graph', evidence.answers.length)),
    rule: ({ answers }) => ({ rule: ruleFrom(answers), warnings: [] }),
    outlook({ answers }, positive) {
      const labels = labelled(answers);
      // Rows that an audit drew teach little, so the earlier rule goes without half of the chosen ones.
      const chosen = labels.filter(({ reason }) => reason !== 'audit');
      const earlier = labels.slice(0, 1 + Math.max(0, labels.indexOf(chosen[(chosen.length - 1) >> 1])));
      return tokenOutlook(pool, ruleFrom(labels), ruleFrom(earlier), positive);
    },
  };
}
