import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import { areMany } from '../../../base/number-keys.ts';
import type { LabelScheme } from '../../../rule/label-scheme.ts';
import type { PageState } from '../protocol.ts';
import type { Connection } from './connection.ts';

export interface Actions {
  readonly send: Connection['send'];
  /** Opens the searchable list of classes. */
  pick(title: string, choose: (label: string) => void): void;
  /** Asks for a row's label anew, or opens an answered question about matches. By default the label is saved. */
  relabel(row: { index: number; label?: string | null; name?: string }, choose?: (label: string) => void): void;
  undo(): void;
  redo(): void;
}

/** What every part of the page may read and do. */
export interface Page {
  readonly state: PageState;
  readonly actions: Actions;
  readonly words: LabelScheme['words'];
}

export const PageContext = createContext<Page | undefined>(undefined);

export const usePage = (): Page => useContext(PageContext) as Page;

/** With many classes, letters are for finding one. */
export const hasLetterKeys = ({ question, keys }: PageState): boolean => !(question && areMany(keys));

const COLOURS = 8;

/** The style that gives a class its colour, everywhere on the page. */
export function colourOf(classes: readonly (string | null)[], name: string | null | undefined): string {
  const index = classes.indexOf(name ?? '');
  return index < 0 ? 'colour-none' : `colour-${index % COLOURS}`;
}
