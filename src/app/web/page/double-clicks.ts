/** In milliseconds. Nobody reads a row and chooses again this quickly. */
const DOUBLE_CLICK = 300;

/** Whatever the first click of two has brought under the pointer, the second is not meant for it. It gives a function that stops watching. */
export function watchDoubleClicks(onDropped: () => void): () => void {
  let countedAt = -Infinity;
  function listener(event: MouseEvent): void {
    const button = (event.target as Element).closest('button');
    if (event.detail < 2 || event.timeStamp - countedAt >= DOUBLE_CLICK || button === null) {
      countedAt = event.timeStamp;
      return;
    }
    // Left with the focus, it would be pressed by the Space that is meant to scroll the row.
    button.blur();
    event.preventDefault();
    event.stopPropagation();
    onDropped();
  }
  addEventListener('click', listener, true);
  return () => removeEventListener('click', listener, true);
}
