// Which class an LLM's reply names. Finding a name in a sentence would be a guess, so only a line or a field that is one counts.

import { structureIn } from '../../base/nested.ts';
import { classKey, declaredClass } from '../../rule/class-spelling.ts';

/** Some models think aloud first. The opening tag may be in their template, and so not in the reply. */
const THOUGHTS = /^.*[<[]\/(?:think(?:ing)?|thought|reasoning)[>\]]/is;
const UNFINISHED_THOUGHTS = /[<[](?:think(?:ing)?|thought|reasoning)[>\]]/i;
const WRAPPING = /^(?:["'`*#\s]|<\w+>)+|(?:["'`*.\s]|<\/\w+>)+$/g;
const PREFIX = /^(?:final |the )?(?:label|class|classification|category|answer|decision)(?: is)?[*\s]*[:=]?/i;

const looseKey = (name: string): string => classKey(name.replace(/[_\s-]+/g, ' '));

function classSpelt(classes: readonly string[], text: string): string | undefined {
  const bare = text.replace(WRAPPING, '');
  for (const candidate of [text.trim(), bare, bare.replace(PREFIX, '').replace(WRAPPING, '')]) {
    // A dash in front is a minus sign, and not a way to join words.
    const alike = classes.filter(
      (name) => /^\p{L}/u.test(name) && /^\p{L}/u.test(candidate) && looseKey(name) === looseKey(candidate),
    );
    const name = declaredClass(classes, candidate) ?? (alike.length === 1 ? alike[0] : undefined);
    if (name !== undefined) return name;
  }
  return undefined;
}

/** It is undefined if the reply names no class, or more than one. */
export function classInReply(classes: readonly string[], reply: string): string | undefined {
  const answer = reply.replace(THOUGHTS, '');
  if (UNFINISHED_THOUGHTS.test(answer)) return undefined;
  const whole = classSpelt(classes, answer);
  if (whole !== undefined) return whole;
  const structure = structureIn(answer.replace(/```\w*/g, ''));
  const parts = structure
    ? Object.values(structure).flat().map(String)
    : answer.split('\n').filter((line) => line.trim() !== '');
  const names = parts.map((part) => classSpelt(classes, part));
  const isAtAnEnd = structure !== undefined || (names[0] ?? names.at(-1)) !== undefined;
  const [name, ...others] = new Set(names.filter((one) => one !== undefined));
  return isAtAnEnd && others.length === 0 ? name : undefined;
}
