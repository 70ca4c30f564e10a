import { Failure } from '../../base/messages.ts';
import type { ClientQuestion, EngineEvent, Reply } from './protocol.ts';

/** It counts across jobs, so that a late reply is never taken for the next job's. */
let asked = 0;

/** Puts questions to the client, and hands each reply to whoever waits for it. */
export class Conversation {
  private readonly waiting = new Map<number, { resolve(reply: Reply): void; reject(error: Error): void }>();
  private questions: ClientQuestion[] = [];
  private readonly ended = new AbortController();

  constructor(private readonly send: (event: EngineEvent) => void) {}

  /** It fires when the client has asked to stop. */
  get signal(): AbortSignal {
    return this.ended.signal;
  }

  hear(reply: Reply): void {
    if ('stop' in reply) {
      this.ended.abort();
      for (const { reject } of this.waiting.values()) reject(new Failure('The client has stopped the job.'));
    } else {
      this.waiting.get(reply.id)?.resolve(reply);
      this.waiting.delete(reply.id);
    }
  }

  /** The questions of one batch come within one turn of the event loop, and go to the client together. */
  async label(question: Omit<ClientQuestion, 'id'>, columns: readonly string[]): Promise<string | undefined> {
    const reply = await this.expect((id) => {
      if (this.questions.push({ id, ...question }) > 1) return;
      setImmediate(() => {
        this.send({ event: 'ask', questions: this.questions, columns: [...columns] });
        this.questions = [];
      });
    });
    return ('label' in reply && reply.label) || undefined;
  }

  async embed(texts: string[]): Promise<Float32Array[]> {
    const reply = await this.expect((id) => this.send({ event: 'embed', id, texts }));
    const bytes = new Uint8Array(Buffer.from('vectors' in reply ? reply.vectors : '', 'base64'));
    const numbers = new Float32Array(bytes.buffer);
    const width = numbers.length / texts.length;
    return texts.map((_, row) => numbers.subarray(row * width, (row + 1) * width));
  }

  private expect(ask: (id: number) => void): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.signal.throwIfAborted();
      this.waiting.set(++asked, { resolve, reject });
      ask(asked);
    });
  }
}
