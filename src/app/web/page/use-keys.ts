import { useLayoutEffect } from 'preact/hooks';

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
      if (event.key === 'Escape') target.blur();
      else if (target.matches('input:not([type=checkbox])') && !(chord && target.value === '')) return;
      if (onKey(chord + event.key.toLowerCase())) event.preventDefault();
    }
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  });
}
