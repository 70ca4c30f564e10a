// Turns the options that name columns into what a dataset needs.

import { InputError, option } from '../base/messages.ts';
import { quoted } from '../base/wording.ts';
import type { DatasetPlan } from '../data/dataset/dataset.ts';
import type { GuessPlan } from '../data/dataset/guess-columns.ts';
import type { JournalRecord } from '../data/journal/record.ts';
import { inputOfJournal } from '../data/journal/schema.ts';
import { encoderOf, hasTags } from '../rule/kinds.ts';
import { type Input, inputColumns, NO_INPUT, numberColumns, type Rule, tokenInput } from '../rule/rule.ts';
import { type KeyedValue, keyedValues } from '../rule/value-keys.ts';
import type { EncoderOptions, GuessOptions, InputOptions } from './options.ts';

export function namesInput({ score, text, categories, numbers }: InputOptions): boolean {
  return [score, text, categories, numbers].some((named) => named !== undefined);
}

/** A job that needs no input reads the journal's, if that has any, since each answer must hold those cells. */
export const impliedInput = (journal: readonly JournalRecord[] = []): Input => inputOfJournal(journal) ?? NO_INPUT;

export function guessPlan({ guess, guessConfidence }: GuessOptions): GuessPlan {
  return { guess: guess?.length ? [guess].flat() : undefined, guessConfidence };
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
}: InputOptions & EncoderOptions): Pick<DatasetPlan, 'encoder' | 'vectorColumn'> {
  if (embed === undefined) return { vectorColumn: vectors };
  if (vectors !== undefined) throw new InputError(`Give ${option('embed')} or ${option('vectors')}, not both.`);
  if (!text?.length)
    throw new InputError(
      `An encoder reads text. Name its columns with ${option('text')}, or leave out ${option('embed')}.`,
    );
  return { encoder: encoder || 'function' };
}

/** What a dataset needs if a saved rule is to be run on it. */
export function planFor(
  rule: Rule,
): Pick<DatasetPlan, 'encoder' | 'vectorColumn' | 'vectorWidth' | 'tags'> & { keyedValues?: KeyedValue[] } {
  const { name, column, width } = encoderOf(rule) ?? {};
  return {
    encoder: name,
    vectorColumn: column,
    vectorWidth: width,
    tags: hasTags(rule),
    keyedValues: keyedValues(rule),
  };
}
