import { createPosteriorLearner } from '../cutoff/posterior/learner.ts';
import type { ScorePool } from '../cutoff/score-pool.ts';
import type { Learner, LearnerOptions } from '../learner/learner.ts';
import { InputError } from '../rule/input-error.ts';
import { quoted } from '../rule/wording.ts';
import { createGraphLearner } from '../tokens/graph/learner.ts';
import type { TokenPool } from '../tokens/token-pool.ts';
import type { Pool } from './dataset.ts';

export type Command = 'learn' | 'ask';

interface Method<OfPool> {
  readonly name: string;
  readonly commands: readonly Command[];
  create(pool: OfPool, options: LearnerOptions): Learner;
}

// The first of each list is the default.
const CUTOFF_METHODS: readonly Method<ScorePool>[] = [
  { name: 'posterior', commands: ['learn', 'ask'], create: createPosteriorLearner },
];
const TOKEN_METHODS: readonly Method<TokenPool>[] = [
  { name: 'graph', commands: ['learn', 'ask'], create: createGraphLearner },
];

export interface ChosenMethod {
  readonly name: string;
  readonly learner: Learner;
  /** What limits the rule to two classes, if anything does. */
  readonly twoClassesOnly: string | undefined;
}

export function chooseMethod(
  pool: Pool,
  command: Command,
  options: LearnerOptions & { method?: string },
): ChosenMethod {
  if (pool.kind === 'cutoff') {
    const { name, create } = findMethod(CUTOFF_METHODS, command, options.method, 'a score');
    return { name, learner: create(pool, options), twoClassesOnly: 'A cut-off' };
  }
  const { name, create } = findMethod(TOKEN_METHODS, command, options.method, 'tokens');
  const twoClassesOnly = name === TOKEN_METHODS[0].name ? undefined : `The method ${name}`;
  return { name, learner: create(pool, options), twoClassesOnly };
}

function findMethod<OfPool>(
  methods: readonly Method<OfPool>[],
  command: Command,
  wanted: string | undefined,
  input: string,
): Method<OfPool> {
  const offered = methods.filter(({ commands }) => commands.includes(command));
  const method = offered.find(({ name }) => name === (wanted ?? methods[0].name));
  if (method) return method;
  const names = offered.map(({ name }) => name).join(', ');
  throw new InputError(`${command} has no method ${quoted(wanted ?? '')} for ${input}. Choose from: ${names}.`);
}
