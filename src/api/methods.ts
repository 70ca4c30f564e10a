import { InputError, option } from '../base/messages.ts';
import { quoted } from '../base/wording.ts';
import { identityOrder } from '../certify/audit/frozen-rows.ts';
import type { Dataset, Pool } from '../data/dataset/dataset.ts';
import type { RowIdentities } from '../data/dataset/row-identity.ts';
import type { ScorePool } from '../data/dataset/score-pool.ts';
import type { TokenPool } from '../data/dataset/token-pool.ts';
import type { ChosenMethod, Command } from '../interview/learning.ts';
import { learningWithout } from '../interview/set-aside.ts';
import { createPosteriorLearner } from '../learn/cutoff/learner.ts';
import { createBlindLearner, startingFromGuesses } from '../learn/guesses/learners.ts';
import type { Learner } from '../learn/learner.ts';
import { createTagLearner } from '../learn/tags/learner.ts';
import { createTokenLearner } from '../learn/tokens/default-learner.ts';
import {
  createBisectLearner,
  createCoverLearner,
  createNeighbourLearner,
} from '../papers/disjunctions/methods/learners.ts';
import type { PaperOptions } from '../papers/paper-method.ts';
import { createScoreBisectLearner } from '../papers/thresholds/methods/bisect.ts';
import { createMidpointLearner, createRankMidpointLearner } from '../papers/thresholds/methods/midpoints.ts';
import { hasColumns, numberColumns } from '../rule/rule.ts';
import { type EncoderOptions, type LearnOptions, PAPER_DEFAULTS } from './options.ts';

/** The options that only some methods have a use for. Giving one to another method is an error, not a silent no-op. */
const SPECIAL = [
  'maxTokens',
  'hints',
  'ignore',
  'embed',
  'vectors',
  'guess',
  'epsilon',
  'delta',
  'noise',
  'nonIndicators',
  'rarestShare',
  'searchLimit',
] as const;

interface Method<OfPool> {
  readonly name: string;
  /** Default: both. */
  readonly command?: Command;
  readonly takes: readonly (typeof SPECIAL)[number][];
  create(pool: OfPool, options: PaperOptions): Learner;
}

const ACCURACY = ['epsilon', 'delta'] as const;
const WARM_UP = ['nonIndicators', 'rarestShare'] as const;

// The first of each list is the default, and the rest are from the papers.
const CUTOFF_METHODS: readonly Method<ScorePool>[] = [
  {
    name: 'posterior',
    takes: ['guess'],
    create: (pool, options) =>
      startingFromGuesses(createPosteriorLearner(pool, options), pool.usableCount, (rank) => pool.rowAt(rank)),
  },
  { name: 'rank-midpoint', command: 'learn', takes: [...ACCURACY, 'noise'], create: createRankMidpointLearner },
  { name: 'midpoint', command: 'learn', takes: ACCURACY, create: createMidpointLearner },
  { name: 'bisect', command: 'ask', takes: ACCURACY, create: createScoreBisectLearner },
];
const TOKEN_METHODS: readonly Method<TokenPool>[] = [
  { name: 'graph', takes: ['maxTokens', 'hints', 'ignore', 'embed', 'vectors', 'guess'], create: createTokenLearner },
  {
    name: 'cover',
    command: 'learn',
    takes: [...ACCURACY, ...WARM_UP, 'noise', 'searchLimit'],
    create: createCoverLearner,
  },
  { name: 'neighbour', command: 'learn', takes: [...ACCURACY, ...WARM_UP, 'noise'], create: createNeighbourLearner },
  { name: 'bisect', command: 'ask', takes: [...ACCURACY, 'noise'], create: createBisectLearner },
];

const TAG_METHODS: readonly Method<TokenPool>[] = [
  { name: 'graph', takes: ['maxTokens', 'hints', 'ignore', 'embed', 'vectors'], create: createTagLearner },
];

const BLIND_METHODS: readonly Method<RowIdentities>[] = [
  {
    name: 'guesses',
    takes: ['guess'],
    create: (rows, options) => createBlindLearner(() => identityOrder(rows), options),
  },
];

export function chooseMethod(
  { pool, vectors, rowCount, identities }: Pick<Dataset, 'pool' | 'vectors' | 'rowCount' | 'identities'>,
  command: Command,
  options: LearnOptions & EncoderOptions,
): ChosenMethod {
  const { seed = 0, epsilon = PAPER_DEFAULTS.epsilon, delta = PAPER_DEFAULTS.delta } = options;
  // No noise is the noise-free algorithm, which needs no votes.
  const settings = {
    ...options,
    vectors,
    rowCount,
    seed,
    epsilon,
    delta,
    noise: pool.kind === 'tokens' ? options.noise || undefined : options.noise,
  };
  if (options.form === 'model') checkModelOptions(pool, options);
  function among<From>(methods: readonly Method<From>[], from: From, input: string): ChosenMethod {
    const { name, create, takes } = findMethod(methods, command, options, input);
    const ofPaper = name === methods[0].name ? undefined : `The method ${name}, unlike the default,`;
    if (ofPaper && pool.kind === 'tokens' && numberColumns(pool.input).length > 0)
      throw new InputError(
        `The method ${name} reads no numbers. Leave out ${option('method')} or ${option('numbers')}.`,
      );
    return {
      name,
      learner: create(from, settings),
      takesHints: takes.includes('hints'),
      takesGuesses: takes.includes('guess'),
      twoClassesOnly: pool.kind === 'cutoff' ? 'A cut-off' : ofPaper,
    };
  }
  if (options.tags) {
    if (pool.kind === 'tokens' && hasColumns(pool.input) && numberColumns(pool.input).length === 0 && !options.guess)
      return among(TAG_METHODS, pool, 'tags');
    throw new InputError(
      `Tags are learned from ${option('text')} and ${option('categories')}. Name columns with one of those, and give no numbers, score or guesses.`,
    );
  }
  if (pool.kind === 'cutoff') return among(CUTOFF_METHODS, pool, 'a score');
  if (hasColumns(pool.input)) return among(TOKEN_METHODS, pool, 'tokens');
  return among(BLIND_METHODS, identities, 'a table with no input column');
}

/** As `chooseMethod`, but the learner sees none of the rows that are set aside. */
export function methodFor(dataset: Dataset, command: Command, options: LearnOptions & EncoderOptions): ChosenMethod {
  const choose = (table: Dataset): ChosenMethod => chooseMethod(table, command, options);
  return dataset.setAside ? learningWithout(dataset, choose) : choose(dataset);
}

function checkModelOptions(pool: Pool, { method = TOKEN_METHODS[0].name, maxTokens }: LearnOptions): void {
  const model = option('form', 'model');
  if (pool.kind === 'cutoff')
    throw new InputError(`One score gives a cut-off. Leave out ${model}, or name the column in ${option('numbers')}.`);
  if (method !== TOKEN_METHODS[0].name)
    throw new InputError(`Only the default method makes a model. Leave out ${option('method')} or ${model}.`);
  if (maxTokens !== undefined)
    throw new InputError(`${option('maxTokens')} shortens a rule. Leave it out, or leave out ${model}.`);
}

/** `ask`, unless the method can only learn from given labels. */
export function commandOf(pool: Pool, method: string | undefined): Command {
  return (
    (pool.kind === 'cutoff' ? CUTOFF_METHODS : TOKEN_METHODS).find(({ name }) => name === method)?.command ?? 'ask'
  );
}

function findMethod<From>(
  methods: readonly Method<From>[],
  command: Command,
  options: LearnOptions & EncoderOptions,
  input: string,
): Method<From> {
  const { method: wanted = methods[0].name } = options;
  const offered = methods.filter((method) => (method.command ?? command) === command);
  const method = offered.find(({ name }) => name === wanted);
  if (method === undefined) {
    const elsewhere = methods.find(({ name }) => name === wanted)?.command;
    const choices = `Choose from: ${offered.map(({ name }) => name).join(', ')}${elsewhere ? `; or run fewlabel ${elsewhere}` : ''}.`;
    throw new InputError(`${command} has no method ${quoted(wanted)} for ${input}. ${choices}`);
  }
  const stray = SPECIAL.find((name) => options[name] !== undefined && !method.takes.includes(name));
  if (stray === undefined) return method;
  const takers = offered.filter(({ takes }) => takes.includes(stray)).map(({ name }) => name);
  const remedy =
    takers.length > 0 ? `Leave it out, or use ${option('method')} ${takers.join(' or ')}.` : 'Leave it out.';
  const aside = stray === 'noise' ? ` The default, ${methods[0].name}, bears wrong labels without being told.` : '';
  throw new InputError(`The method ${wanted} has no use for ${option(stray)}. ${remedy}${aside}`);
}
