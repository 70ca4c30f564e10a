import { useLayoutEffect } from 'preact/hooks';

/** Keys that edit nothing in an empty box. */
const FOR_THE_PAGE = /^(?:enter|arrowup|arrowdown)$/;

/**
 * Hears keys, in lower case, unless a text box or a dialog has them. One with Ctrl or Cmd comes as `ctrl+z` or
 * `ctrl+shift+z`. `onKey` says whether it used the key.
 */
export function useKeys(onKey: (key: string) => boolean): void {
  useLayoutEffect(() => {
    function listener(event: KeyboardEvent): void {
      const target = event.target as HTMLInputElement;
      if (event.repeat || event.altKey || event.defaultPrevented || document.querySelector('dialog')) return;
      const chord = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? 'shift+' : ''}` : '';
      const key = chord + event.key.toLowerCase();
      const isInClassBox = target.matches('.class-list input');
      const isPassedOn =
        target.value === '' ? chord || (isInClassBox && FOR_THE_PAGE.test(key)) : isInClassBox && key === 'ctrl+enter';
      if (key === 'escape') target.blur();
      else if (target.matches('input:not([type=checkbox]), select') && !isPassedOn) return;
      if (onKey(key)) event.preventDefault();
    }
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  });
}
