import type { ComponentChildren, JSX } from 'preact';

interface GridProps {
  readonly label: string;
  readonly headings: readonly ComponentChildren[];
  /** Set if a narrow screen shows each row's cells one under another. */
  readonly stacks?: boolean;
  readonly children: ComponentChildren;
}

/** A table that may be wider than the screen. Its children are its rows. */
export function Grid({ label, headings, stacks, children }: GridProps): JSX.Element {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it.
    <section class="scroller" aria-label={label} tabIndex={0}>
      <table class={stacks ? 'grid stacking' : 'grid'}>
        <thead>
          <tr>
            {headings.map((heading, at) => (
              <th key={at} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </section>
  );
}
