import type { TokenPool } from '../../dataset/token-pool.ts';
import type { Vectors } from '../../dataset/vectors.ts';
import type { DoubtedLabel, Evidence, Learner, LearnerOptions } from '../../learner/learner.ts';
import { memoised } from '../../math/memoised.ts';
import { randomStream } from '../../math/random.ts';
import { numberColumns, type RuleClass, type TermToken, type TokenRule, tokenRule } from '../../rule/rule.ts';
import { withPins } from '../../rule/tokens/edits.ts';
import { BREAK } from '../../rule/vocabulary.ts';
import { NUMBERS, RULE } from '../settings.ts';
import { chooseQuestions } from './ask/questions.ts';
import { distil, type Sizing } from './distil/distil.ts';
import { trainingRowsOf } from './distil/training-rows.ts';
import { type ClassHint, type Hints, leftOut, weighHints } from './hints/hints.ts';
import { FeatureSpace } from './space/features.ts';
import { buildGraph } from './space/graph.ts';
import { classesKnown, collectExamples, labelledGroups } from './teach/examples.ts';
import { labelPool } from './teach/pool-labels.ts';
import { doubtedLabels } from './teach/slips.ts';

/** The graph depends on the pool alone and the space on its vectors too, so learners share them. Nothing else is kept. */
const graphOf = memoised(buildGraph);
const spaces = new WeakMap<TokenPool | Vectors, FeatureSpace>();

export function spaceOf(pool: TokenPool, vectors: Vectors | undefined): FeatureSpace {
  const space = spaces.get(vectors ?? pool) ?? new FeatureSpace(graphOf(pool), vectors);
  spaces.set(vectors ?? pool, space);
  return space;
}

/** Places the rows by the tokens that they share, teaches a model there, and distils it into a rule. */
export function createGraphLearner(
  pool: TokenPool,
  { seed, maxTokens, vectors, beliefsFor }: LearnerOptions,
  length: Sizing['length'],
): Learner {
  const isCard = pool.input.text.length === 0 && numberColumns(pool.input).length > 0;
  // A band is only as good as the margins, so a rule that is to abstain copies the teacher's doubts too.
  const sharpness = beliefsFor === 'band' && length === 'full' ? 1 : RULE.sharpness;
  const { shortLength } = isCard ? NUMBERS : RULE;

  function learnClasses(
    { answers, pins = [] }: Evidence,
    hints: Hints,
  ): { classes: RuleClass[]; doubted: DoubtedLabel[] } {
    const space = spaceOf(pool, vectors);
    const examples = collectExamples(space, answers, hints);
    const labels = labelPool(space, examples);
    const training = trainingRowsOf(space.graph, labels.mended, labels, pins, sharpness);
    return {
      classes: distil(training, {
        maxTokens: maxTokens && Math.max(0, maxTokens - pins.length),
        shortLength,
        length: vectors ? 'fine' : length,
      }),
      doubted: length === 'short' ? doubtedLabels(pool, answers, examples, labels.slips()) : [],
    };
  }

  function learn(evidence: Evidence): { rule: TokenRule; warnings: string[]; doubted: DoubtedLabel[] } {
    const hints = weighHints(pool, evidence);
    const names = classesKnown(evidence.answers, hints);
    const tokenOf = ({ first, second }: ClassHint): TermToken =>
      pool.vocabulary.token(first, second === BREAK ? undefined : second);
    const hinted = hints.classHints.slice(0, maxTokens).map((classHint) => ({ ...tokenOf(classHint), points: 1 }));
    const { classes, doubted } =
      names.length < 2
        ? { classes: names.map((name) => ({ name, start: 0, tokens: hinted })), doubted: [] }
        : learnClasses(evidence, hints);
    const listed = new Set(
      classes.flatMap(({ tokens }) => tokens.map(({ points, ...token }) => JSON.stringify(token))),
    );
    for (const { token } of evidence.pins ?? []) listed.add(JSON.stringify(token));
    const crowdedOut = hints.classHints
      .filter((classHint) => !listed.has(JSON.stringify(tokenOf(classHint))))
      .map((classHint) => leftOut(classHint, 'there are more hints than the limit on tokens allows'));
    return {
      rule: withPins(tokenRule(pool.input, 'sum', classes), evidence.pins ?? []),
      warnings: [...hints.warnings, ...crowdedOut],
      doubted,
    };
  }

  return {
    next: (evidence, count) =>
      chooseQuestions(spaceOf(pool, vectors), evidence, count, randomStream(seed, 'graph', evidence.answers.length)),
    rule: learn,
    vectorsWanted: (evidence) => ({
      groups: [...graphOf(pool).groups, ...labelledGroups(pool, evidence.answers)],
      names: classesKnown(evidence.answers, weighHints(pool, evidence)),
    }),
  };
}
