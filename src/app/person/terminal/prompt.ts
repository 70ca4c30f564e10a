import type { Question } from '../../../interview/interview.ts';
import type { Key } from './keys.ts';
import type { Body } from './screen.ts';

/** `saved` is what to call the answer, if its label would say nothing to a person. */
export type Action = { readonly label: string | undefined; readonly saved?: string } | 'undo' | 'quit';

/** What a prompt has of the terminal. */
export interface Console {
  readonly width: number;
  /** The lines that are left for a question and its controls. */
  readonly room: number;
  draw(body: Body): void;
  read(): Promise<Key>;
}

/** Shows one kind of question, and reads keys until a person has dealt with it. */
export type Prompt = (question: Question, console: Console) => Promise<Action>;

/** A key in lower case. A paste would answer questions that nobody has seen, so it counts as no key. */
export const letterOf = ({ text, isPasted }: Key): string => (isPasted ? '' : text.toLowerCase());

/** The keys that every question has. */
export function usualAction(key: Key): Action | undefined {
  if (key.name === 'quit' || letterOf(key) === 'q') return 'quit';
  return letterOf(key) === 'u' ? 'undo' : letterOf(key) === 's' ? { label: undefined } : undefined;
}
