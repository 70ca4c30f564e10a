// Which class an LLM's reply names. Finding a name in a sentence would be a guess, so only a line or a field that is one counts.

import { structureIn } from '../base/nested.ts';
import { classKey, declaredClass } from './class-spelling.ts';

/** Some models think aloud first. The opening tag may be in their template, and so not in the reply. */
const THOUGHTS = /^.*[<[]\/(?:think(?:ing)?|thought|reasoning)[>\]]/is;
const UNFINISHED_THOUGHTS = /[<[](?:think(?:ing)?|thought|reasoning)[>\]]/i;
const WRAPPING = /^(?:["'`*#\s]|<\w+>)+|(?:["'`*.\s]|<\/\w+>)+$/g;
const PREFIX = /^(?:final |the )?(?:label|class|classification|category|answer|decision)(?: is)?[*\s]*[:=]?/i;
const STATED = new RegExp(`${PREFIX.source}(?<=[:=])[*\\s]*[^*\\s]`, 'i');
const LABEL_FIELD =
  /^(?:final|predicted)?(?:label|class|classification|category|answer|decision|prediction)(?:name)?$/i;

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

/** The values that some JSON gives as its answer. Any other field, such as a confidence, may equal a class by chance. */
function answersIn(value: unknown): string[] {
  if (value === null) return [''];
  if (typeof value !== 'object') return [String(value)];
  if (Array.isArray(value)) return value.flatMap(answersIn);
  const fields = Object.entries(value);
  // A lone field can only be the answer, unless it holds a number.
  const isLone = fields.length === 1 && typeof fields[0][1] === 'string' && /\p{L}/u.test(fields[0][1]);
  return fields.flatMap(([key, field]) =>
    isLone || LABEL_FIELD.test(key.replace(/[_\s-]/g, '')) ? answersIn(field) : [],
  );
}

/** The lines that give an answer: those that are a class, and those that say they are one. */
function answerLines(classes: readonly string[], reply: string): string[] {
  const lines = reply.split('\n').filter((line) => line.trim() !== '');
  const isClass = (line: string = ''): boolean => classSpelt(classes, line) !== undefined;
  // A line of JSON that does not parse, or that stands among prose, may be a stray value.
  if (/^\s*[{[]/m.test(reply) || !(isClass(lines[0]) || isClass(lines.at(-1)))) return [];
  return lines.filter((line) => isClass(line) || STATED.test(line.replace(WRAPPING, '')));
}

/** A reply without the thoughts that came before it. It is undefined if those never end. */
export function answerIn(reply: string): string | undefined {
  const answer = reply.replace(THOUGHTS, '');
  return UNFINISHED_THOUGHTS.test(answer) ? undefined : answer;
}

/** It is undefined unless all that the reply gives as its answer is one class. */
export function classInReply(classes: readonly string[], reply: string): string | undefined {
  const answer = answerIn(reply);
  if (answer === undefined) return undefined;
  const whole = classSpelt(classes, answer);
  if (whole !== undefined) return whole;
  const structure = structureIn(answer.replace(/```\w*/g, ''));
  const answers = structure ? answersIn(structure) : answerLines(classes, answer);
  const names = new Set(answers.map((text) => classSpelt(classes, text)));
  return names.size === 1 ? [...names][0] : undefined;
}

/** It is undefined unless the whole reply is a list of the tags, which may be the only field of an object. */
export function tagsInReply(tags: readonly string[], reply: string): string[] | undefined {
  const answer = (answerIn(reply) ?? '').replace(/```\w*/g, '').trim();
  const structure = structureIn(answer);
  const [list, other] =
    structure && !Array.isArray(structure) ? Object.values(structure) : [structure ?? answer.split(/[;,\n]/)];
  const whole = classSpelt(tags, answer);
  if (whole !== undefined) return [whole];
  if (/^(?:none\.?|\[\s*\])$/i.test(answer)) return [];
  const names =
    Array.isArray(list) && other === undefined ? list.map((item) => classSpelt(tags, String(item))) : [undefined];
  return names.every((name) => name !== undefined) ? names : undefined;
}
