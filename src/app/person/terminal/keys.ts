import { on } from 'node:events';
import { emitKeypressEvents } from 'node:readline';
import type { ReadStream } from 'node:tty';

export interface Key {
  /** Such as `return`, `up`, `backspace` or `quit`. */
  readonly name: string | undefined;
  /** What the key types; empty for a control key. */
  readonly text: string;
  readonly isPasted?: boolean;
}

type Press = [text: string | undefined, key: { name?: string; ctrl?: boolean }];

/** Queues key presses, so that none is lost while an answer is being saved. */
export class Keyboard {
  private readonly presses: AsyncIterator<unknown[]>;
  private isPasting = false;

  constructor(private readonly input: ReadStream) {
    emitKeypressEvents(input);
    this.presses = on(input, 'keypress', { close: ['end'] });
    input.setRawMode(true).resume();
  }

  async read(): Promise<Key> {
    const { done, value = [] } = await this.presses.next();
    const [text = '', { name, ctrl } = {}] = value as Press;
    if (name === 'paste-start' || name === 'paste-end') this.isPasting = name === 'paste-start';
    const isQuit = done || (ctrl && (name === 'c' || name === 'd'));
    return { name: isQuit ? 'quit' : name, text: /\p{Cc}/u.test(text) ? '' : text, isPasted: this.isPasting };
  }

  close(): void {
    void this.presses.return?.();
    this.input.setRawMode(false).pause();
  }
}
