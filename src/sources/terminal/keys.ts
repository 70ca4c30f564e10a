import { emitKeypressEvents } from 'node:readline';
import type { ReadStream } from 'node:tty';

export interface Key {
  /** Such as `return`, `up`, `backspace` or `quit`. */
  readonly name: string | undefined;
  /** What the key types; empty for a control key. */
  readonly text: string;
  readonly isPasted?: boolean;
}

/** Queues key presses, so that none is lost while an answer is being saved. */
export class Keyboard {
  private readonly pressed: Key[] = [];
  private isPasting = false;
  private wake: (() => void) | undefined;

  constructor(private readonly input: ReadStream) {
    emitKeypressEvents(input);
    input.setRawMode(true);
    input.on('keypress', this.onPress).on('end', this.onEnd).resume();
  }

  async read(): Promise<Key> {
    while (this.pressed.length === 0) {
      await new Promise<void>((resolve) => {
        this.wake = resolve;
      });
    }
    return this.pressed.shift() as Key;
  }

  close(): void {
    this.input.off('keypress', this.onPress).off('end', this.onEnd).setRawMode(false).pause();
  }

  private readonly onPress = (text: string | undefined, { name, ctrl }: { name?: string; ctrl?: boolean }): void => {
    if (name === 'paste-start' || name === 'paste-end') this.isPasting = name === 'paste-start';
    const isQuit = ctrl && (name === 'c' || name === 'd');
    this.push({
      name: isQuit ? 'quit' : name,
      text: text === undefined || /\p{Cc}/u.test(text) ? '' : text,
      isPasted: this.isPasting,
    });
  };

  private readonly onEnd = (): void => this.push({ name: 'quit', text: '' });

  private push(key: Key): void {
    this.pressed.push(key);
    this.wake?.();
  }
}
