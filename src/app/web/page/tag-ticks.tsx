import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { TAG_SETS } from '../../../rule/label-scheme.ts';
import { tagSetOf } from '../../../rule/tags/tag-cells.ts';
import { colourOf, usePage } from './actions.ts';

export interface Ticks {
  has(tag: string): boolean;
  toggle(tag: string): void;
  label(): string;
}

/** The tags that are ticked for a row. Keys can come faster than the page is drawn, so they are kept outside its state. */
export function useTicks(row: number | undefined, first: string = ''): Ticks {
  const [held, [, redraw]] = [useRef({ row, tags: new Set(TAG_SETS.partsOf(first)) }), useState({})];
  if (held.current.row !== row) held.current = { row, tags: new Set() };
  return {
    has: (tag) => held.current.tags.has(tag),
    toggle(tag) {
      if (!held.current.tags.delete(tag)) held.current.tags.add(tag);
      redraw({});
    },
    label: () => tagSetOf(held.current.tags),
  };
}

export function TickedTags({ ticks, onSave }: { ticks: Ticks; onSave(): void }): JSX.Element {
  const [{ keys }, tags] = [usePage().state, TAG_SETS.partsOf(ticks.label())];
  return (
    <div class="choices" aria-live="polite">
      <button type="button" class="primary" onClick={onSave}>
        <kbd>Enter</kbd> {tags.length > 0 ? 'Save' : 'No tag'}
      </button>
      {tags.map((tag) => (
        <button
          type="button"
          key={tag}
          class={`tag ${colourOf(keys, tag)}`}
          aria-label={`Remove ${tag}`}
          onClick={() => ticks.toggle(tag)}
        >
          <bdi>{tag}</bdi> ×
        </button>
      ))}
    </div>
  );
}
