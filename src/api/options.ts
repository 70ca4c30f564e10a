// The options that the library and the jobs share, and then the schema of each of the library's entry points.

import type { SaveRecord } from '../data/journal/answer-log.ts';
import type { JournalRecord } from '../data/journal/record.ts';
import type { Matcher } from '../rule/matcher/matcher.ts';
import type { Rule } from '../rule/rule.ts';
import type { Embed } from './encoding.ts';
import {
  classList,
  code,
  columnList,
  countFrom,
  hintTable,
  list,
  numberWhere,
  type OptionsOf,
  oneOf,
  required,
  section,
  share,
  text,
  toggle,
} from './option-schema.ts';

export const DEFAULT_CONFIDENCE = 0.95;
export const PAPER_DEFAULTS = { epsilon: 0.05, delta: 0.05 } as const;

export const INPUT = section('Input (a score, or text, categories and numbers)', {
  score: text('column', 'learn a cut-off on this number'),
  text: columnList('columns', 'learn from the words and phrases in these columns'),
  categories: columnList('columns', 'learn from the whole values of these columns'),
  numbers: columnList('columns', 'learn from thresholds on these columns'),
  vectors: text('column', "a column that holds each row's vector, which teaches as an encoder does"),
});

export const GUESS = section("Guesses (another model's labels, which teach and never count in a certificate)", {
  guess: columnList('columns', 'the columns that hold guesses; a blank is none'),
  guessConfidence: text('column', 'how sure each guess is, on any scale'),
});

export const SEED = { seed: countFrom(0)('number', 'fixes every random choice (default: 0)') };
const POSITIVE = {
  positive: text('class', "the class that a target is about; in the papers' methods, the one that needs a token"),
};

export const LEARNING = section('Learning', {
  label: text('column', 'labels that the table already has; a blank is an unlabeled row'),
  labelIf: text('column=value', 'read a label only where this holds, as answer=accept'),
  unlabelled: list('values', 'labels that mean "no label", as a blank does, such as -1'),
  classes: classList('names', 'the classes, as they should be spelt'),
  maxTokens: countFrom(1)('count', 'list at most this many tokens in the rule'),
  hints: hintTable('class=words', 'words that speak for a class, as spam=free,claim; may be repeated'),
  ignore: list('words', 'words to keep out of the rule'),
  form: oneOf('rule', 'model')('form', 'a "rule" can be read, and a "model" errs less (default: rule)'),
  ...SEED,
  ...POSITIVE,
});

export const TAGS = { tags: toggle('a row has any number of the classes, written as a;b') };

export const THEOREM = section("The papers' methods", {
  epsilon: share('share', 'ε: the error to aim for (default: 0.05)'),
  delta: share('chance', 'δ: the chance of missing it (default: 0.05)'),
  noise: numberWhere((rate) => rate >= 0 && rate < 0.5, 'at least 0 and below 0.5')(
    'rate',
    'α: the chance that a label is flipped',
  ),
  nonIndicators: countFrom(0)('count', 'k: how many tokens occur in both classes'),
  rarestShare: numberWhere((value) => value > 0 && value <= 1, 'over 0 and at most 1')(
    'share',
    'ε0: the share of rows that hold the rarest of them',
  ),
});

export const METHOD = section("The papers' methods", {
  method: text(
    'name',
    'posterior or graph (the defaults); for learn: rank-midpoint, midpoint, cover, neighbour; for ask: bisect',
  ),
  ...THEOREM,
  searchLimit: countFrom(1)('nodes', 'the most nodes that cover may search'),
});

const CONFIDENCE = { confidence: share('chance', 'how sure the certificate is (default: 0.95)') };

export const TARGETS = section('Targets to certify', {
  accuracy: share('share', 'at least this share of all rows is right, such as 0.95'),
  precision: share('share', 'at least this share of the rows called positive is right'),
  recall: share('share', 'at least this share of the positive rows is found'),
  falsePositiveRate: share('share', 'at most this share of the other rows is called positive'),
  f1: share('share', 'the harmonic mean of precision and recall is at least this'),
  ...POSITIVE,
  ...CONFIDENCE,
});

export const BAND = section('Targets to certify', {
  population: toggle('certify for new rows, by testing on rows that are set aside before any learning'),
  abstain: toggle('with a target of accuracy: leave out the closest calls, and as few as can be certified'),
});

export const BUDGET = section('When to stop', {
  budget: countFrom(0)('count', 'ask at most this many rows, skips and earlier runs included'),
  more: countFrom(0)('count', 'ask at most this many more rows'),
});

/** What `abstain` means wherever the rule is given, and not learned. */
export const ABSTAINING = "give no prediction for a row with none of the rule's tokens, or too close to call";

export const AUDIT = section('The audit', {
  budget: countFrom(1)('count', 'ask at most this many rows (default without a target: 200)'),
  classes: classList(
    'names',
    "the classes that a source may give, in the order of their number keys (default: the rule's)",
  ),
  population: toggle('speak for the whole that the file was sampled from'),
  abstain: toggle(ABSTAINING),
  seed: countFrom(0)('number', 'fixes the draw of a new attempt (default: 0)'),
});

export const COUNT = section('When to stop', {
  ...BUDGET,
  within: share(
    'share',
    'stop once every range reaches no further than this to either side of its middle, such as 0.02',
  ),
  confidence: share('chance', 'how sure each range is (default: 0.95)'),
});

export const COMPARISON = section('With a source: which is better?', {
  budget: countFrom(1)('count', 'ask at most this many rows (default: 200)'),
  confidence: share('chance', 'how sure the verdict is (default: 0.95)'),
  classes: AUDIT.classes,
  seed: AUDIT.seed,
});

export const SOURCE = {
  question: text('text', 'what the source is being asked; answers to another question never count'),
  show: list('columns', 'the columns to show (default: all but labels, guesses and predictions)'),
  askOnce: toggle(
    'the source always answers equal inputs alike, so ask each once; a certificate names this assumption',
  ),
  source: text('name', 'names who or what answers, and so vouches that its earlier answers still count'),
  recheck: countFrom(0)(
    'count',
    'with a target, ask this many answered rows again, on top of the budget, to see if the source agrees with itself',
  ),
};

export const KEY = {
  id: text('column', 'a key that names each row, so that answers survive changes to the columns that are not shown'),
};

export const CONCURRENCY = { concurrency: countFrom(1)('count', 'ask a program about this many rows at once') };

export const MATCHING = {
  ...section('Matching', {
    id: text('column', 'the column that names each record; LEFT=RIGHT if the tables call it differently'),
    on: columnList(
      'columns',
      'the columns to compare; title=name pairs two names (default: the shared ones, less keys and constants)',
    ),
    oneToOne: toggle('no record has two matches (default: worked out from the tables and the answers)'),
    ...SEED,
  }),
  ...section('When to stop', {
    budget: countFrom(0)(
      'count',
      'ask at most this many questions, earlier runs included (default without a target: 50)',
    ),
    more: countFrom(0)('count', 'ask at most this many more questions'),
  }),
  ...section('Targets to certify', {
    precision: share('share', "on average, at least this share of a record's matches is right"),
    recall: share('share', "on average, at least this share of a record's true matches is found"),
    ...CONFIDENCE,
  }),
};

export const MATCH_SOURCE = {
  question: text('text', 'says when two records are the same; answers to another question never count'),
  source: SOURCE.source,
  recheck: SOURCE.recheck,
};

export const PLAN = {
  ...TARGETS,
  ...section('Targets to certify', { prevalence: share('share', 'the share of rows that are positive') }),
  ...section("The papers' methods", {
    ...THEOREM,
    rows: countFrom(1)('count', 'the rows of the table (default: 100000)'),
    tokens: countFrom(1)('count', 'n: the distinct tokens (default: 10000)'),
    components: countFrom(1)('count', 'T: the clusters of tokens, without the non-indicators (default: 2)'),
    logHypotheses: numberWhere((nats) => nats >= 0, 'at least 0')('nats', 'ln|C(ε)| for Theorem 1 (default: T ln 2)'),
  }),
};

const isFunction = (value: unknown): boolean => typeof value === 'function';

const JOURNAL = {
  ...KEY,
  journal: code<readonly JournalRecord[]>('the records that were passed to onRecord so far, in order', Array.isArray),
  onRecord: code<SaveRecord>(
    'a function that saves a journal record, and is awaited before the answer counts',
    isFunction,
  ),
};
const KEEP = { keep: code<Rule>('an earlier rule, whose pinned tokens and notes the new one keeps') };
const ENCODER = {
  embed: code<Embed>('a function, such as openEncoder gives', isFunction),
  encoder: text('name', 'a name for the encoder, for the journal'),
};
const CONDUCT = {
  ...CONCURRENCY,
  signal: code<AbortSignal>('a signal that ends the interview with the outcome so far'),
};

const isTable = (holds: (value: unknown) => boolean) => (table: unknown) =>
  typeof table === 'object' && table !== null && Object.values(table).every(holds);
const isText = (value: unknown): boolean => typeof value === 'string';

export const DESCRIBED = {
  descriptions: code<Readonly<Record<string, string>>>('a sentence for each class, by its name', isTable(isText)),
  examples: code<Readonly<Record<string, readonly string[]>>>(
    'a list of typical texts for each class, by its name',
    isTable((texts) => Array.isArray(texts) && texts.every(isText)),
  ),
};

const TAUGHT = { ...INPUT, ...TAGS, ...GUESS, ...DESCRIBED, ...JOURNAL };
const LEARN = { ...TAUGHT, ...LEARNING, ...METHOD, ...KEEP };
const ASKED = { ...JOURNAL, ...ENCODER, ...SOURCE };
const LABELLING = { ...TAUGHT, ...LEARNING, ...KEEP, ...ASKED, ...TARGETS, ...BUDGET };
const INTERVIEW = { ...LABELLING, ...METHOD, ...BAND };
const AUDITING = { ...ASKED, ...TAGS, descriptions: DESCRIBED.descriptions, ...TARGETS, ...AUDIT };
const { label, labelIf, unlabelled, classes, hints, ignore, seed } = LEARNING;
export const LEARNING_TO_COUNT = { label, labelIf, unlabelled, classes, hints, ignore, seed };
const COUNTING = { ...TAUGHT, ...LEARNING_TO_COUNT, ...ASKED, ...COUNT };
const COMPARING = { ...ASKED, ...COMPARISON, abstain: AUDIT.abstain };

export const VERIFYING = {
  claim: countFrom(1)(
    'number',
    "the claim to check, as its report numbers it (default: the rule's, or else the latest)",
  ),
  column: text('name', 'the column that label or match wrote (default: the one that it added)'),
  answersFrom: text('column', 'the column that answered, if the source was given another name'),
};
export const REPORT_ROWS = { reportRows: toggle("put the rule and the mistaken rows' inputs in the report too") };
const REPLAYING = {
  journal: required(JOURNAL.journal),
  rule: code<Rule>('the rule that carries the certificate'),
  embed: ENCODER.embed,
  ...VERIFYING,
};
const REPORTING = { ...REPLAYING, guess: GUESS.guess, ...REPORT_ROWS };

const MATCH = {
  ...JOURNAL,
  ...MATCHING,
  ...MATCH_SOURCE,
  matcher: code<Matcher>('a matcher that an earlier run gave'),
};

export const LIBRARY_SCHEMAS = {
  match: { ...MATCH, ...CONDUCT },
  verify: REPLAYING,
  report: REPORTING,
  learn: { ...LEARN, ...ENCODER },
  createInterview: INTERVIEW,
  ask: { ...INTERVIEW, ...CONDUCT },
  createLabelling: LABELLING,
  label: { ...LABELLING, ...CONDUCT },
  createAudit: AUDITING,
  audit: { ...AUDITING, ...CONDUCT },
  count: { ...COUNTING, ...CONDUCT },
  compare: { ...COMPARING, ...CONDUCT },
};

export interface InputOptions extends OptionsOf<typeof INPUT> {}
export interface GuessOptions extends OptionsOf<typeof GUESS> {}
export interface CountOptions extends OptionsOf<typeof COUNTING> {}
export interface CompareOptions extends OptionsOf<typeof COMPARING> {}
export interface TargetOptions extends OptionsOf<typeof TARGETS & typeof TAGS> {}
export interface EncoderOptions extends OptionsOf<typeof ENCODER> {}
export interface ConductOptions extends OptionsOf<typeof CONDUCT> {}
export interface LearnOptions extends OptionsOf<typeof LEARN> {}
export interface InterviewOptions extends OptionsOf<typeof INTERVIEW> {}
export interface AskOptions extends InterviewOptions, ConductOptions {}
export interface LabelOptions extends OptionsOf<typeof LABELLING> {}
export interface AuditOptions extends OptionsOf<typeof AUDITING> {}
export interface MatchOptions extends OptionsOf<typeof MATCH> {}
export interface VerifyOptions extends OptionsOf<typeof REPLAYING> {}
export interface ReportOptions extends OptionsOf<typeof REPORTING> {}
