import { printable } from '../../../base/wording.ts';
import { classChoices } from '../../../data/journal/class-names.ts';
import type { Key } from './keys.ts';
import { classLine } from './screen.ts';

const CHOICES_SHOWN = 7;

/** Finds a class by typing part of its name, or names a new one. */
export class Picker {
  private query = '';
  private selected = 0;

  constructor(
    private readonly classes: readonly string[],
    private readonly preferNew: boolean,
    private readonly descriptions: Readonly<Record<string, string>>,
  ) {}

  /** The class that the key chose, if it chose one. */
  press({ name, text }: Key): string | undefined {
    const choices = this.choices();
    if (name === 'return' || name === 'enter') return choices[this.selected];
    if (name === 'down' || name === 'tab') this.selected = Math.max(0, Math.min(this.selected + 1, choices.length - 1));
    else if (name === 'up') this.selected = Math.max(this.selected - 1, 0);
    else {
      this.query = name === 'backspace' ? [...this.query].slice(0, -1).join('') : this.query + text;
      this.selected = 0;
    }
    return undefined;
  }

  lines(): string[] {
    const first = Math.max(0, this.selected - CHOICES_SHOWN + 1);
    const choices = this.choices()
      .slice(first, first + CHOICES_SHOWN)
      .map((name, index) => {
        const pointer = first + index === this.selected ? '›' : ' ';
        return `${pointer} ${classLine(name, this.descriptions)}${this.classes.includes(name) ? '' : '  (new class)'}`;
      });
    return [`Class: ${printable(this.query)}▏`, ...choices, 'Type a name   ↑↓ move   Enter choose   Esc back'];
  }

  private choices(): string[] {
    return classChoices(this.classes, this.query, this.preferNew, this.descriptions);
  }
}
