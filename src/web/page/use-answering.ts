// The one way to answer the open question. It lets no click or key answer for a row that the person has not seen.

import { useLayoutEffect, useRef } from 'preact/hooks';
import type { PageState } from '../protocol.ts';
import type { Connection } from './connection.ts';

/** In milliseconds: longer than the gap in a double tap, and long enough to notice a row that another tab brought up. */
const UNSEEN = { afterOwnChange: 350, afterOthersChange: 1000 };

/** The pixels of a row that must be on the screen. */
const LEAST_VISIBLE = 80;

/** Null skips the row. */
export type Answer = (label: string | null, event: Event) => void;

export function useAnswering({ question, version }: PageState, { send, say, ownVersion }: Connection): Answer {
  const shown = useRef({ at: -Infinity, isByOther: false, isFirst: true });
  const rowCard = (): HTMLElement | null => document.querySelector('[data-row]');

  useLayoutEffect(() => {
    const { isFirst } = shown.current;
    const isByOther = !isFirst && version !== ownVersion.current;
    shown.current = { at: isFirst ? -Infinity : performance.now(), isByOther, isFirst: false };
    if (isByOther) say('Another tab moved on, so this is a new row.', true);
    // Space and the arrows then scroll the row, and cannot press the last button again.
    if (document.querySelector('dialog, aside :focus, input:focus') !== null) return;
    rowCard()?.focus({ preventScroll: true });
    rowCard()?.scrollIntoView({ block: 'nearest' });
  }, [question?.index]);

  return (label, event) => {
    const card = rowCard();
    if (question === undefined || card === null) return;
    const { at, isByOther } = shown.current;
    const isPointer = event instanceof MouseEvent;
    const wait = isByOther ? UNSEEN.afterOthersChange : isPointer ? UNSEEN.afterOwnChange : 0;
    if (event.timeStamp < at + wait) return;
    const { top, bottom, height } = card.getBoundingClientRect();
    if (Math.min(bottom, innerHeight) - Math.max(top, 0) < Math.min(height, LEAST_VISIBLE)) {
      card.scrollIntoView();
      say('Not saved, since the row was out of view. Here it is.', true);
      return;
    }
    card.focus({ preventScroll: true });
    send({ action: 'answer', index: question.index, label }, label === null ? 'Skipped.' : `Saved: ${label}`);
  };
}
