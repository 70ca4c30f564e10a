import { InputError } from '../common/input-error.ts';
import { option } from '../common/option-names.ts';
import { quoted } from '../common/wording.ts';
import type { DatasetPlan } from '../dataset/dataset.ts';
import type { JournalRecord } from '../journal/record.ts';
import type { Input, Rule } from '../rule/rule.ts';
import { inputColumns, numberColumns, tokenInput } from '../rule/rule.ts';
import type { Embed } from './encoding.ts';
import type { TargetOptions } from './targets.ts';

/** The columns to learn from: `score` for a cut-off; any of `text`, `categories` and `numbers` for a token rule. */
export interface InputOptions {
  readonly score?: string;
  readonly text?: string | readonly string[];
  readonly categories?: string | readonly string[];
  readonly numbers?: string | readonly string[];
}

/** For the papers' methods. */
export interface PaperMethodOptions {
  /** The error that the stopping rule allows. Default: 0.05. */
  readonly epsilon?: number;
  /** The chance that the stopping rule may be wrong. Default: 0.05. */
  readonly delta?: number;
  /** The chance that a label is flipped. It chooses the noise-tolerant version. */
  readonly noise?: number;
  /** k, if it is known: how many tokens occur in both classes. */
  readonly nonIndicators?: number;
  /** ε0, if it is known: the share of rows that hold the rarest of those tokens. */
  readonly rarestShare?: number;
  /** The most nodes that `cover` may search. Default: some seconds' worth. */
  readonly searchLimit?: number;
}

export const PAPER_DEFAULTS = { epsilon: 0.05, delta: 0.05 } as const;

export interface LearnOptions extends InputOptions, PaperMethodOptions {
  /** The column of labels that the table already has. A blank means that the row is unlabeled. */
  readonly label?: string;
  /** Labels that mean no label, as a blank does. */
  readonly unlabelled?: readonly string[];
  /** Classes that are known to exist, as they should be spelt. */
  readonly classes?: readonly string[];
  /** The records that earlier interviews passed to `onRecord`, in order. */
  readonly journal?: readonly JournalRecord[];
  /** Tokens that speak for a class, by class. Each is a word, two words, or `column=value`. */
  readonly hints?: Readonly<Record<string, readonly string[]>>;
  /** Tokens to keep out of the rule. */
  readonly ignore?: readonly string[];
  /** An earlier rule, whose pinned tokens and notes the new one keeps. */
  readonly keep?: Rule;
  /** A column that holds each row's vector, which teaches as an encoder does. */
  readonly vectors?: string;
  /** Default: `posterior` for a score, `graph` for tokens. */
  readonly method?: string;
  /** The most tokens that the rule may list. Default: few enough to read, unless that would cost much accuracy. */
  readonly maxTokens?: number;
  /** The class that a target is about, or that a disjunction's tokens prove. */
  readonly positive?: string;
  /** Default: 0. */
  readonly seed?: number;
}

export interface EncoderOptions {
  /** A sentence encoder, which teaches the learner what the texts mean. The rule does not need it. */
  readonly embed?: Embed;
  /** A name for `embed`, for the journal. */
  readonly encoder?: string;
}

export interface SourceOptions {
  /**
   * Names who or what answers. An audit resumes, and reuses answers, only under the same name.
   * Default: `person` for an interview that you drive, and a new name for each call that is given a function.
   */
  readonly source?: string;
  /** Saves a journal record. It is awaited before the answer counts, so nothing that was paid for is lost. */
  readonly onRecord?: (record: JournalRecord) => void | Promise<void>;
}

export interface InterviewOptions extends LearnOptions, EncoderOptions, SourceOptions, TargetOptions {
  /** The most rows to put to the source, skips and the journal's answers included. Default: no limit. */
  readonly budget?: number;
  /** As `budget`, but counted from now. */
  readonly more?: number;
  /** With `accuracy`: certify only the rows outside a band of close calls, which is made as narrow as it can be. */
  readonly abstain?: boolean;
}

export interface LabelOptions extends Omit<InterviewOptions, 'abstain' | 'method' | keyof PaperMethodOptions> {}

export interface AuditOptions extends Pick<LearnOptions, 'journal' | 'seed' | 'classes'>, SourceOptions, TargetOptions {
  /** The most rows that this audit may put to the source. Default: no limit with a target, and 200 without. */
  readonly budget?: number;
  /** Speak for the whole that the rows were sampled from at random. They must not have been used in learning. */
  readonly population?: boolean;
  /** Audit only the rows on which the rule does not abstain. */
  readonly abstain?: boolean;
}

export function inputFrom({ score, text = [], categories = [], numbers = [] }: InputOptions): Input {
  const tokens = tokenInput({ text: [text].flat(), categories: [categories].flat(), numbers: [numbers].flat() });
  const columns = inputColumns(tokens);
  if (score !== undefined && columns.length > 0) {
    throw new InputError(
      `A rule reads either a score or tokens. Give ${option('score')} alone, or name it among ${option('numbers')}.`,
    );
  }
  if (score !== undefined) return { score };
  if (columns.length === 0)
    throw new InputError(
      `Name the input columns: ${option('score')}, or any of ${option('text')}, ${option('categories')} and ${option('numbers')}.`,
    );
  for (const list of [tokens.text, [...tokens.categories, ...numberColumns(tokens)]]) {
    const repeated = list.find((column, index) => list.indexOf(column) !== index);
    if (repeated !== undefined) throw new InputError(`The column ${quoted(repeated)} is named twice. Name it once.`);
  }
  return tokens;
}

/** What a dataset needs to know of where vectors come from. */
export function encoderPlan({
  embed,
  encoder,
  vectors,
  text,
}: LearnOptions & EncoderOptions): Pick<DatasetPlan, 'encoder' | 'vectorColumn'> {
  if (embed === undefined) return { vectorColumn: vectors };
  if (vectors !== undefined) throw new InputError(`Give ${option('embed')} or ${option('vectors')}, not both.`);
  if (!text?.length)
    throw new InputError(
      `An encoder reads text. Name its columns with ${option('text')}, or leave out ${option('embed')}.`,
    );
  return { encoder: encoder || 'function' };
}

export function checkWholeNumber(option: string, value: number | undefined, least: number): void {
  if (value === undefined || (Number.isSafeInteger(value) && value >= least)) return;
  throw new InputError(`\`${option}\` must be a whole number of at least ${least}, not ${value}.`);
}

export function checkShare(option: string, value: number | undefined): void {
  if (value === undefined || (value > 0 && value < 1)) return;
  const hint = value > 1 && value < 100 ? ` For ${value}%, write ${Number((value / 100).toPrecision(12))}.` : '';
  throw new InputError(`\`${option}\` must be over 0 and below 1, not ${value}.${hint}`);
}

export function checkPaperOptions(options: PaperMethodOptions): void {
  checkShare('epsilon', options.epsilon);
  checkShare('delta', options.delta);
  if (options.rarestShare !== 1) checkShare('rarestShare', options.rarestShare);
  checkWholeNumber('nonIndicators', options.nonIndicators, 0);
  checkWholeNumber('searchLimit', options.searchLimit, 1);
  const { noise = 0 } = options;
  if (!(noise >= 0 && noise < 0.5))
    throw new InputError(`${option('noise')} must be at least 0 and below 0.5, not ${noise}.`);
}

export function checkOptions(options: InterviewOptions): void {
  checkWholeNumber('seed', options.seed, 0);
  checkWholeNumber('maxTokens', options.maxTokens, 1);
  checkWholeNumber('budget', options.budget, 0);
  checkWholeNumber('more', options.more, 0);
  if (options.budget !== undefined && options.more !== undefined)
    throw new InputError(`Give ${option('budget')} or ${option('more')}, not both.`);
  checkPaperOptions(options);
  if (options.classes?.some((name) => name.trim() === ''))
    throw new InputError(`${option('classes')} holds a blank name. Remove it.`);
}
