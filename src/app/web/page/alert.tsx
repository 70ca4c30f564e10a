import type { JSX } from 'preact';

/** A fault, which a screen reader announces at once. With no text it draws nothing. */
export function Alert({ text, look = 'fault' }: { text?: string; look?: 'fault' | 'banner' }): JSX.Element | null {
  return text ? (
    <p class={look} role="alert">
      {text}
    </p>
  ) : null;
}
