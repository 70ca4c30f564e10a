// Ties each change to one gesture, made after what it changes was on the screen. Every change passes through here.

import type { Change } from '../protocol.ts';

/** In milliseconds. The first is longer than the slowest double click that systems allow by default. */
const LEAST_GAP = { repeat: 600, ownChange: 200, othersChange: 1000 };
/** In pixels: a second click this near is part of a double click. */
const SAME_PLACE = 24;

interface Gesture {
  readonly at: number;
  readonly key?: string;
  readonly point?: readonly [number, number];
}

let latest: Gesture & { readonly isRepeat?: boolean } = { at: -Infinity };
let seenFrom = -Infinity;

function record(gesture: Gesture): void {
  const [{ key, point }, before] = [gesture, latest];
  const isSame =
    point && before.point
      ? Math.hypot(point[0] - before.point[0], point[1] - before.point[1]) < SAME_PLACE
      : key !== undefined && key === before.key;
  latest = { ...gesture, isRepeat: isSame && gesture.at - before.at < LEAST_GAP.repeat };
}

export function watchGestures(): void {
  addEventListener('input', ({ timeStamp }) => record({ at: timeStamp }), true);
  addEventListener(
    'keydown',
    ({ key, timeStamp }) => !/^(?:Shift|Control|Meta|Alt)$/.test(key) && record({ at: timeStamp, key }),
    true,
  );
  addEventListener(
    'click',
    (event) => {
      // A click that a key caused is part of that key's gesture.
      if (event.detail === 0) return;
      record({ at: event.timeStamp, point: [event.clientX, event.clientY] });
      // Whatever the first click has brought under the pointer, the second is not meant for it.
      const button = (event.target as Element).closest('button');
      if (!latest.isRepeat || button === null) return;
      // Left with the focus, it would be pressed by the Space that is meant to scroll the row.
      button.blur();
      event.preventDefault();
      event.stopPropagation();
    },
    true,
  );
}

/** Call it when another row has come up. */
export function noteNewRow(isByOtherTab: boolean): void {
  seenFrom = performance.now() + (isByOtherTab ? LEAST_GAP.othersChange : LEAST_GAP.ownChange);
}

/** Why the gesture in hand must not make this change, if it must not. */
export function objectionTo({ action }: Change): string | undefined {
  if (latest.isRepeat) return 'That was the same key twice, so it counted once. If you meant it, press it again.';
  return action === 'answer' && latest.at < seenFrom ? 'Not saved, since this row had only just come up.' : undefined;
}
