// The learner for rows that have any number of tags. docs/how-it-works/token-learner.md explains it.

import { randomStream } from '../../base/math/random.ts';
import { refitsAround, type Schedule } from '../../base/math/schedule.ts';
import { InputError, option } from '../../base/messages.ts';
import type { TokenPool } from '../../data/dataset/token-pool.ts';
import type { Model, TokenRule } from '../../rule/rule.ts';
import { withPins } from '../../rule/tokens/edits.ts';
import { askedCount, onEarlierEvidence } from '../earlier-evidence.ts';
import type { Evidence, Learner, LearnerOptions } from '../learner.ts';
import { createTokenLearner } from '../tokens/default-learner.ts';
import { graphOf } from '../tokens/features/graph.ts';
import { tagBeliefs } from './beliefs.ts';
import { type CutFit, calibratedFit } from './calibration.ts';
import { TagSpace } from './features.ts';
import { fitTags, logitsOf, tagsKnown } from './fit.ts';
import { tagModel, tagRule } from './forms.ts';
import { chooseTagQuestions, doubtsOf } from './questions.ts';

/** Between two fits, the questions still move away from the tokens that have been asked about. */
const REFITS: Schedule = { first: 0, growth: 1.08, leastWait: 2 };

export function createTagLearner(pool: TokenPool, options: LearnerOptions): Learner {
  const { seed, vectors, maxTokens, form = 'rule', beliefsFor } = options;
  let built: TagSpace | undefined;
  const onEarlier = onEarlierEvidence<Float64Array>();
  function space(): TagSpace {
    built ??= new TagSpace(graphOf(pool), vectors);
    return built;
  }
  function inForm(wanted: typeof form, fit: CutFit, { pins = [] }: Evidence): TokenRule | Model {
    const limit = maxTokens && Math.max(0, maxTokens - pins.length);
    return withPins(wanted === 'model' ? tagModel(space(), fit) : tagRule(space(), fit, limit), pins);
  }
  return {
    next(evidence, count) {
      const asked = askedCount(evidence);
      const since = asked - refitsAround(asked, REFITS)[0];
      const doubts = onEarlier(evidence, since, (earlier) => doubtsOf(space(), fitTags(space(), earlier)));
      return chooseTagQuestions(space(), doubts, evidence, count, randomStream(seed, 'tags', evidence.answers.length));
    },
    rule(evidence) {
      if (tagsKnown(evidence).length === 0)
        throw new InputError(
          `No answer has a tag yet, so there is no rule. Answer more rows, or name the tags with ${option('classes')}.`,
        );
      return { rule: inForm(form, calibratedFit(space(), evidence), evidence), warnings: [] };
    },
    ranking(evidence) {
      const fit = fitTags(space(), evidence);
      return (row) => {
        const logits = logitsOf(space(), fit, space().rowsOf([pool.groupOf(row)]));
        return [...fit.tags.keys()].sort((left, right) => logits[right] - logits[left]).map((k) => fit.tags[k]);
      };
    },
    canStartFrom: (evidence) => tagsKnown(evidence).length > 0,
    vectorsWanted(evidence) {
      // The beliefs are the model's, even where a rule is certified.
      const ofClasses = createTokenLearner(pool, beliefsFor ? { ...options, form: 'model' } : options);
      const classes = tagsKnown(evidence);
      const answers = evidence.answers.map((answer) => ({ ...answer, label: classes[0] ?? '' }));
      return ofClasses.vectorsWanted?.({ ...evidence, classes, answers }) ?? {};
    },
    beliefs(evidence, positive) {
      const fit = calibratedFit(space(), evidence);
      const model = inForm('model', fit, evidence) as Model;
      const rule = form === 'model' || beliefsFor === 'table' ? model : inForm('rule', fit, evidence);
      return tagBeliefs(pool, vectors, model, rule, positive);
    },
  };
}
