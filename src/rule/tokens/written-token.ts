import { InputError, option } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import { categoryValue } from '../cells.ts';
import { type Input, isNumberToken, type TermToken, type Token } from '../rule.ts';
import { joinWords, splitWords } from '../tokeniser.ts';
import { MAX_DIGITS } from '../vocabulary.ts';
import { bareToken, canRead } from './edits.ts';

/** A token as a rule would spell it. As text it is a word, two words, or `column=value`. */
export function tokenFrom(written: string | Token, input: Input): TermToken {
  if ('score' in input) throw new InputError('A cut-off has no tokens, so it takes no hints.');
  const token = typeof written === 'string' ? readToken(written, input.text.length > 0, input.categories) : written;
  if (isNumberToken(token)) throw new InputError('A hint is a word or a category value. To fix a threshold, pin it.');
  if ('column' in token) {
    const value = categoryValue(token.value);
    if (input.categories.includes(token.column) && value !== '') return { column: token.column, value };
    throw new InputError(
      `${quoted(`${token.column}=${token.value}`)} is no value of a category column. Write COLUMN=VALUE.`,
    );
  }
  if (input.text.length === 0) throw new InputError('No text column is read, so write a token as COLUMN=VALUE.');
  if ('digits' in token) {
    if (Number.isInteger(token.digits) && token.digits >= 1 && token.digits <= MAX_DIGITS)
      return { digits: token.digits };
    throw new InputError(`A number token has 1 to ${MAX_DIGITS} digits.`);
  }
  const words = splitWords(token.text);
  if (words.length === 1) return { text: words[0] };
  if (words.length === 2) return { text: joinWords(words[0], words[1]) };
  throw new InputError(`${quoted(token.text)} has ${words.length} words. A token is one word, or two.`);
}

/** What is written with no space, such as a Chinese word or an address, may be several words. It then stands for their pairs. */
export function tokensFrom(written: string | Token, input: Input): TermToken[] {
  const token =
    typeof written === 'string' && !('score' in input)
      ? readToken(written.trim(), input.text.length > 0, input.categories)
      : undefined;
  if (token === undefined || !('text' in token) || /\s/.test(token.text)) return [tokenFrom(written, input)];
  const words = splitWords(token.text.replace(/^(?:https?:\/\/)?(?:www\.)?(?=.)/i, ''));
  const pairs =
    words.length > 1 ? words.slice(1).map((word, at) => joinWords(words[at], word)) : [words[0] ?? token.text];
  return [...new Set(pairs)].map((text) => tokenFrom({ text }, input));
}

/** As `tokenFrom`, but it may also be a threshold on one of the number columns. */
export function anyTokenFrom(written: string | Token, input: Input): Token {
  if (typeof written === 'string' || 'score' in input || !isNumberToken(written)) return tokenFrom(written, input);
  if (canRead(input, written)) return bareToken({ ...written, points: 0 });
  throw new InputError(`${quoted(written.column)} is not among the number columns. Name it in ${option('numbers')}.`);
}

function readToken(text: string, hasText: boolean, categories: readonly string[]): Token {
  const column = categories.find((name) => text.startsWith(`${name}=`));
  if (column !== undefined) return { column, value: text.slice(column.length + 1) };
  return !hasText && categories.length === 1 ? { column: categories[0], value: text } : { text };
}
