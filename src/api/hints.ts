import { InputError, option } from '../base/messages.ts';
import { quoted } from '../base/wording.ts';
import { type Input, tokenKey } from '../rule/rule.ts';
import type { Hint } from '../rule/tokens/edits.ts';
import { tokensFrom } from '../rule/tokens/written-token.ts';
import type { LearnOptions } from './options.ts';

/** The hints that the options give, at most one for each token. */
export function hintsFrom({ hints = {}, ignore = [] }: LearnOptions, input: Input): Hint[] {
  const written = [
    ...Object.entries(hints).flatMap(([label, tokens]) => tokens.map((token) => ({ token, label: label.trim() }))),
    ...ignore.map((token) => ({ token, label: undefined })),
  ];
  const found = new Map<string, Hint>();
  const spelt = written.flatMap(({ token: text, label }) =>
    tokensFrom(text, input).map((token) => ({ text, token, label })),
  );
  for (const { text, token, label } of spelt) {
    const earlier = found.get(tokenKey(token));
    if (label === '') throw new InputError(`The hint ${quoted(text)} names no class. Name one in ${option('hints')}.`);
    if (earlier && earlier.label !== label)
      throw new InputError(`${quoted(text)} is hinted or ignored in two ways. Keep one.`);
    found.set(tokenKey(token), { token, label });
  }
  return [...found.values()];
}
