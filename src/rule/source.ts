// Journals and certificates hold a source as one name, such as `column:topic`. Only this file reads that name apart.

import { quoted } from '../base/wording.ts';

/** The last two wrap the name of a source whose answers no longer count, and are never saved. */
const KINDS = ['person', 'column', 'pairs', 'command', 'llm', 'function', 'earlier', 'guess'] as const;

/** Who or what answers. Two sources are the same if their names are. */
export interface Source {
  /** It is `named` for a name of the user's own. */
  readonly kind: (typeof KINDS)[number] | 'named';
  readonly name: string;
}

export function sourceOf(kind: (typeof KINDS)[number], detail?: string): Source {
  return { kind, name: detail === undefined ? kind : `${kind}:${detail}` };
}

export function sourceNamed(name: string): Source {
  return { kind: KINDS.find((kind) => name === kind || name.startsWith(`${kind}:`)) ?? 'named', name };
}

/** What tells a source from others of its kind, such as a column's name. */
function detailOf({ kind, name }: Source): string {
  return kind === 'named' ? name : name.slice(kind.length + 1);
}

export const isStale = (name: string): boolean => ['earlier', 'guess'].includes(sourceNamed(name).kind);

export function nameInProse(source: Source): string {
  const detail = detailOf(source);
  return {
    person: detail === '' ? 'a person' : `the person ${quoted(detail)}`,
    column: `the column ${quoted(detail)}`,
    pairs: `the pairs in ${quoted(detail)}`,
    command: 'a command',
    llm: `the model ${quoted(detail.replace(/:[0-9a-f]{16}(?:@\d+)?$/, ''))} with its prompt`,
    function: /^[\d/]*$/.test(detail) ? 'an unnamed function' : `the function ${quoted(detail.replace(/@\d+$/, ''))}`,
    earlier: 'an earlier run',
    guess: 'an earlier run',
    named: quoted(detail),
  }[source.kind];
}

/** The source of a result's labels. A reader might take a model's labels for the truth, so it is told that they are not. */
export const describeSource = (source: Source): string =>
  nameInProse(source) + (source.kind === 'llm' ? ' (so this is agreement with that model)' : '');
