import type OpenAI from 'openai';
import { Failure, InputError, option } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import { Skip } from '../../interview/skip.ts';
import type { ReplyFormat } from './reply-formats.ts';
import { isTooLarge, Service, ServiceError } from './service.ts';

interface LlmSettings {
  readonly model: string;
  readonly prompt: string;
  readonly format: ReplyFormat;
  readonly timeoutSeconds: number;
  /** The default is 0, since a judge should not sample. */
  readonly temperature?: number;
  /** Gets a sentence for each wait and each warning. */
  readonly onNote: (sentence: string) => void;
}

export interface LlmUsage {
  readonly calls: number;
  readonly promptTokens: number;
  readonly completionTokens: number;
}

type Row = Record<string, unknown>;

interface Reply {
  readonly text: string;
  readonly isCut: boolean;
}

/** The replies that a row gets before it is skipped. */
const REPLIES_PER_ROW = 3;

/** A model that names no class for so many first rows would go on to waste the whole budget. */
const MOST_OPENING_SKIPS = 10;

/** How services word a refusal of a row's content. */
const FLAGGED = /content[ _](?:filter|policy|management)|invalid_prompt|flagged/i;

/** How services word the end of a reply that the model had not finished. */
const CUT_OFF = /length|max_\w*tokens|limit|abort|cancel|incomplete|insufficient/i;

/** Parts of a request that some models refuse, with the words that name them. */
const REFUSABLE = { system: /system|developer instruction|roles must alternate/i, temperature: /temperature/i };

/** Many errors say "system" in passing, and a 500 may be an outage, so those count only with such words. */
const REFUSING = /support|allow|enabled|must|only|invalid|deprecated/i;

function refuses({ status = 0, message }: ServiceError, part: keyof typeof REFUSABLE): boolean {
  const isNameEnough = part === 'temperature' && status !== 500;
  return [400, 422, 500].includes(status) && REFUSABLE[part].test(message) && (isNameEnough || REFUSING.test(message));
}

/** These are about the key, the model or the quota, whatever the row. */
const SERVICE_STATUSES: readonly unknown[] = [401, 402, 404, 429];

/** No tokeniser gets this many characters into a token, so a server that reports fewer tokens has cut the prompt. */
const CUT_PROMPT = { characters: 4000, perToken: 8 };

/** Labels rows through any OpenAI-compatible endpoint. */
export class Llm {
  private readonly service: Service;
  private readonly tokens = { promptTokens: 0, completionTokens: 0 };
  private hasNamedClass = false;
  private hasWarnedOfCut = false;
  private openingSkips = 0;
  /** What the model has refused, and is no longer sent. */
  private readonly refused = new Set<keyof typeof REFUSABLE>();

  constructor(private readonly settings: LlmSettings) {
    const key = process.env.OPENAI_API_KEY?.trim();
    if (!key && !process.env.OPENAI_BASE_URL) {
      throw new InputError(
        `${option('llm')} needs OPENAI_API_KEY in the environment, or OPENAI_BASE_URL for a server that takes no key.`,
      );
    }
    this.service = new Service({ key, timeoutSeconds: settings.timeoutSeconds, onNote: settings.onNote });
  }

  get usage(): LlmUsage {
    return { calls: this.service.calls, ...this.tokens };
  }

  async label(row: Row): Promise<string | Skip> {
    const label = await this.classOf(row).catch((error) => this.skipFor(error, row));
    if (!(label instanceof Skip)) this.hasNamedClass = true;
    else if (!this.hasNamedClass && ++this.openingSkips >= MOST_OPENING_SKIPS) {
      const { noun, remedy } = this.settings.format;
      throw new Failure(
        `The model has named no ${noun} for ${this.openingSkips} rows. For the last, ${label.why} Change ${remedy} or the model.`,
      );
    }
    return label;
  }

  private async classOf(row: Row): Promise<string | Skip> {
    let text = '';
    for (let tries = 0; tries < REPLIES_PER_ROW; tries++) {
      const reply = await this.ask(row, tries > 0);
      // The part that is missing may take back any class that was named, and another reply would be cut off again.
      if (reply.isCut) return new Skip("its reply was cut off at the server's limit on output.", true);
      text = reply.text;
      const name = this.settings.format.read(text, row);
      if (name !== undefined) return name;
    }
    return new Skip(`its reply was ${quoted(text)}, which is no ${this.settings.format.noun}.`);
  }

  /** Asks again without any part of the request that the model turns out to refuse. */
  private async ask(row: Row, isRetry: boolean): Promise<Reply> {
    const parts =
      this.settings.temperature === undefined ? (['system', 'temperature'] as const) : (['system'] as const);
    const sent = parts.filter((part) => !this.refused.has(part));
    const refusedIn = (failure: ServiceError): (typeof sent)[number] | undefined =>
      sent.find((part) => refuses(failure, part));
    try {
      return await this.service.call(
        (client) => this.reply(client, row, isRetry),
        (failure) => refusedIn(failure) !== undefined,
      );
    } catch (error) {
      const part = error instanceof ServiceError ? refusedIn(error) : undefined;
      if (part === undefined) throw error;
      this.refused.add(part);
      return this.ask(row, isRetry).catch((again) => {
        // An error that still names the part was quoting the row, so the other rows keep it.
        if (again instanceof ServiceError && refuses(again, part)) this.refused.delete(part);
        throw again;
      });
    }
  }

  /** Services word their errors in too many ways to list. So if a blank row gets a reply, the fault is taken to be this row's. */
  private async skipFor(error: unknown, row: Row): Promise<Skip> {
    if (!(error instanceof ServiceError)) throw error;
    const why = `the service said: ${error.message}`;
    if (isTooLarge(error) || FLAGGED.test(`${error.code} ${error.message}`)) return new Skip(why);
    const blank = Object.fromEntries(Object.keys(row).map((column) => [column, '']));
    const isRowToBlame =
      !SERVICE_STATUSES.includes(error.status) &&
      (await this.service
        .call(
          (client) => this.reply(client, blank, false),
          () => true,
        )
        .then(
          () => true,
          () => false,
        ));
    if (isRowToBlame) return new Skip(why, true);
    throw new Failure(
      `The LLM call failed: ${error.message} (Check ${option('llm')}, OPENAI_BASE_URL, OPENAI_API_KEY and ${option('timeout')}.)`,
    );
  }

  private async reply(client: OpenAI, row: Row, isRetry: boolean): Promise<Reply> {
    const { model, prompt, format, temperature = 0 } = this.settings;
    const instructions = [prompt, ...format.instructions, ...(isRetry ? [format.reminder] : [])];
    const messages = [
      { role: 'system', content: instructions.join('\n\n') } as const,
      { role: 'user', content: JSON.stringify(row) } as const,
    ];
    const completion: Partial<OpenAI.ChatCompletion> | undefined = await client.chat.completions.create({
      model,
      messages: this.refused.has('system')
        ? [{ role: 'user', content: messages.map(({ content }) => content).join('\n\n') }]
        : messages,
      ...(!this.refused.has('temperature') && { temperature }),
    });
    this.count(completion?.usage, messages[0].content.length + messages[1].content.length);
    return { text: textOf(completion), isCut: CUT_OFF.test(completion?.choices?.[0].finish_reason ?? '') };
  }

  private count(usage: OpenAI.CompletionUsage | undefined, characters: number): void {
    const promptTokens = Number(usage?.prompt_tokens) || 0;
    this.tokens.promptTokens += promptTokens;
    this.tokens.completionTokens += Number(usage?.completion_tokens) || 0;
    const isCut = promptTokens > 0 && characters > Math.max(CUT_PROMPT.characters, CUT_PROMPT.perToken * promptTokens);
    if (!isCut || this.hasWarnedOfCut) return;
    this.hasWarnedOfCut = true;
    this.settings.onNote(
      `Warning: The server read ${promptTokens} tokens of a prompt of ${characters} characters, so it seems to cut long rows. Raise its context length, as with OLLAMA_CONTEXT_LENGTH.`,
    );
  }
}

/** Throws for a reply that came as a success and is none. A `code` that is a number is the status that it should have had. */
function textOf(completion: Partial<OpenAI.ChatCompletion> | undefined): string {
  const choice = completion?.choices?.[0];
  const error = Reflect.get(Object(completion), 'error') ?? Reflect.get(Object(choice), 'error');
  if (error)
    throw new ServiceError(
      String(error.message ?? error),
      typeof error.code === 'number' ? error.code : undefined,
      error.code,
    );
  if (!choice?.message) throw new ServiceError('The reply is no chat completion. The address usually ends in /v1.');
  const reason: string = choice.finish_reason;
  if (reason === 'content_filter') throw new ServiceError('The content filter stopped the reply.', 400);
  if (reason === 'error') throw new ServiceError('The reply broke off with an error.');
  const { content, refusal } = choice.message;
  if (refusal) return refusal;
  const parts: { type?: string; text?: unknown }[] = Array.isArray(content)
    ? content
    : [{ type: 'text', text: content }];
  return parts.map((part) => (part?.type === 'text' && typeof part.text === 'string' ? part.text : '')).join('');
}
