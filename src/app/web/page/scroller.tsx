import type { ComponentChildren, JSX } from 'preact';

/** A box for a table that may be wider than the screen. */
export function Scroller({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it.
    <section class="scroller" aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}
