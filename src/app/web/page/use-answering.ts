// The one way to answer the open question.

import { useLayoutEffect, useRef } from 'preact/hooks';
import type { PageState } from '../protocol.ts';
import type { Connection } from './connection.ts';
import { noteNewRow } from './gestures.ts';

/** The pixels of a row that must be on the screen. */
const LEAST_VISIBLE = 80;

/** Null skips the row. With the `ticked` candidates of a question about matches, the label only confirms the answer. */
export type Answer = (label: string | null, ticked?: readonly number[]) => void;

export function useAnswering({ question, version }: PageState, { send, say, ownVersion }: Connection): Answer {
  const isFirst = useRef(true);
  const rowCard = (): HTMLElement | null => document.querySelector('[data-row]');

  useLayoutEffect(() => {
    const isByOther = !isFirst.current && version !== ownVersion.current;
    if (!isFirst.current) noteNewRow(isByOther);
    isFirst.current = false;
    if (isByOther) say('Another tab moved on, so this is a new row.', true);
    // Space and the arrows then scroll the row, and cannot press the last button again.
    if (document.querySelector('dialog, aside :focus, input:focus') !== null) return;
    rowCard()?.focus({ preventScroll: true });
    rowCard()?.scrollIntoView({ block: 'nearest' });
  }, [question?.index]);

  return (label, ticked) => {
    const card = rowCard();
    if (question === undefined || card === null) return;
    const { top, bottom, height } = card.getBoundingClientRect();
    if (Math.min(bottom, innerHeight) - Math.max(top, 0) < Math.min(height, LEAST_VISIBLE)) {
      card.scrollIntoView();
      say('Not saved, since the row was out of view. Here it is.', true);
      return;
    }
    card.focus({ preventScroll: true });
    send({ action: 'answer', index: question.index, label, ticked }, label === null ? 'Skipped.' : `Saved: ${label}`);
  };
}
