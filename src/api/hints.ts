import { tokensFrom } from '../interview/written-token.ts';
import type { Hint } from '../learner/learner.ts';
import { InputError } from '../rule/input-error.ts';
import type { Input } from '../rule/rule.ts';
import { tokenKey } from '../rule/rule.ts';
import { quoted } from '../rule/wording.ts';
import type { LearnOptions } from './options.ts';

/** The hints that the options give, by token. */
export function hintsFrom({ hints = {}, ignore = [] }: LearnOptions, input: Input): Map<string, Hint> {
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
    if (label === '') throw new InputError(`The hint ${quoted(text)} names no class. Name one in \`hints\`.`);
    if (earlier && earlier.label !== label)
      throw new InputError(`${quoted(text)} is hinted or ignored in two ways. Keep one.`);
    found.set(tokenKey(token), { token, label });
  }
  return found;
}
