import { useLayoutEffect } from 'preact/hooks';

/** Hears single keys, in lower case, unless a text box or a dialog has them. `onKey` says whether it used one. */
export function useKeys(onKey: (key: string, event: KeyboardEvent) => boolean): void {
  useLayoutEffect(() => {
    function listener(event: KeyboardEvent): void {
      const target = event.target as HTMLElement;
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || document.querySelector('dialog')) return;
      if (event.key === 'Escape') target.blur();
      else if (target.matches('input')) return;
      if (onKey(event.key.toLowerCase(), event)) event.preventDefault();
    }
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  });
}
