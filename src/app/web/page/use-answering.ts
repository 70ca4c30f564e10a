// The one way to answer the open question.

import { useLayoutEffect, useRef } from 'preact/hooks';
import type { PageState } from '../protocol.ts';
import type { Connection } from './connection.ts';

/** In milliseconds. A press that comes sooner after a new row was meant for the one before. */
const TIME_TO_SEE = { ownChange: 150, othersChange: 1000 };

/**
 * Null skips the row. With the `ticked` candidates of a question about matches, the label only confirms the answer. It gives
 * false if the answer was not taken, and the page then says why.
 */
export type Answer = (label: string | null, ticked?: readonly number[]) => boolean;

export function useAnswering({ question, version, member }: PageState, connection: Connection): Answer {
  const { send, refuse, ownVersion, isMovingOn, isSaving } = connection;
  const [isFirst, hadRow, seenFrom] = [useRef(true), useRef(false), useRef(0)];
  const rowCard = (): HTMLElement | null => document.querySelector('[data-row]');

  useLayoutEffect(() => {
    const isByOther = !isFirst.current && version !== ownVersion.current && !isSaving;
    if (!isFirst.current) seenFrom.current = performance.now() + TIME_TO_SEE[isByOther ? 'othersChange' : 'ownChange'];
    isFirst.current = false;
    if (isByOther && question && hadRow.current)
      refuse(`${member ? 'That row has gone back to the team' : 'Another tab moved on'}, so this is a new row.`);
    hadRow.current = question !== undefined;
    // Space and the arrows then scroll the row, and cannot press the last button again.
    if (document.querySelector('dialog, aside :focus, input:focus') !== null) return;
    rowCard()?.focus({ preventScroll: true });
    if (rowCard()?.closest('.stage') === null) rowCard()?.scrollIntoView({ block: 'nearest' });
  }, [question?.index]);

  return (label, ticked) => {
    if (question === undefined) return false;
    if (isMovingOn(question.index) || performance.now() < seenFrom.current) {
      refuse(`${label ?? 'Skip'} was not used, since it came before you could see this row.`);
      return false;
    }
    rowCard()?.focus({ preventScroll: true });
    send({ action: 'answer', index: question.index, label, ticked }, label === null ? 'Skipped.' : `Saved: ${label}`);
    return true;
  };
}
