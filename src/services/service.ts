// The one client for OpenAI-compatible services.

import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI from 'openai';
import { Agent, fetch, type RequestInit } from 'undici';
import { clipped } from '../common/wording.ts';

export interface ServiceSettings {
  /** Default: OPENAI_BASE_URL, or OpenAI's own. */
  readonly url?: string;
  readonly key: string | undefined;
  readonly timeoutSeconds: number;
  /** Gets a sentence for each wait. */
  readonly onNote: (sentence: string) => void;
}

/** A request that failed. Once it leaves `Service.call`, that is for good, and its message is safe to print. */
export class ServiceError extends Error {
  constructor(
    message: string,
    readonly status?: number,
    readonly code?: unknown,
  ) {
    super(message);
  }
}

const RETRIES = 4;
const FIRST_WAIT_SECONDS = 0.5;

/** A service that asks for more is out of quota, and a person should decide what to do. */
const LONGEST_WAIT_SECONDS = 120;

/** How services word a refusal of an input's size. llama.cpp sends one with status 500. */
const TOO_LARGE =
  /context[ _-]?(?:length|size|window)|too (?:long|large|big|many (?:tokens|inputs))|max\w* (?:\w+ ){0,3}(?:tokens|length|batch)|max_tokens_per_request|string_above_max_length|batch size|less than \d+ tokens/i;

export function isTooLarge({ status, code, message }: ServiceError): boolean {
  return status === 413 || (status !== 429 && TOO_LARGE.test(`${code} ${message}`));
}

export class Service {
  calls = 0;
  private readonly client: OpenAI;

  constructor(private readonly settings: ServiceSettings) {
    // Its own limits would cut every time-out to 300 seconds.
    const dispatcher = new Agent({ headersTimeout: 0, bodyTimeout: 0 });
    // The client's time-out ends when its fetch does, so reading the body here lets it cover a reply that stalls.
    const fetchWhole: typeof globalThis.fetch = async (url, init) => {
      this.calls++;
      const response = await fetch(String(url), { ...(init as RequestInit), dispatcher });
      const body = await response.arrayBuffer();
      const headers = [...response.headers];
      return new Response(body.byteLength > 0 ? body : null, { status: response.status, headers });
    };
    this.client = new OpenAI({
      baseURL: settings.url,
      apiKey: settings.key || 'none',
      maxRetries: 0,
      timeout: Math.ceil(settings.timeoutSeconds * 1000),
      fetch: fetchWhole,
      logLevel: 'off',
    });
  }

  /** Tries again after a rate limit, a server's error or a time-out, and says how long it waits. */
  async call<Reply>(request: (client: OpenAI) => Promise<Reply>, retries: number = RETRIES): Promise<Reply> {
    for (let tries = 0; ; tries++) {
      try {
        return await request(this.client);
      } catch (error) {
        const api = error instanceof OpenAI.APIError ? error : undefined;
        const failure = this.failureOf(error);
        const { status = 500, code, message } = failure;
        const mayPass = (status >= 500 || [408, 409, 429].includes(status)) && code !== 'insufficient_quota';
        if (!mayPass || isTooLarge(failure) || tries === retries) throw failure;
        const seconds = waitAskedBy(api?.headers) ?? FIRST_WAIT_SECONDS * 2 ** tries;
        if (seconds > LONGEST_WAIT_SECONDS)
          throw new ServiceError(`${message} It asks for a wait of ${Math.ceil(seconds)} s, so try again then.`, 429);
        this.settings.onNote(`Waiting ${Number(seconds.toFixed(1))} s to try the service again, after: ${message}`);
        await sleep(1000 * seconds);
      }
    }
  }

  private failureOf(error: unknown): ServiceError {
    if (error instanceof SyntaxError) return new ServiceError('The reply is not valid JSON.');
    if (!(error instanceof OpenAI.APIError || error instanceof ServiceError)) throw error;
    return new ServiceError(this.safe(error.message), error.status, error.code);
  }

  /** Some servers repeat the key in their errors, whole or masked. */
  private safe(message: string): string {
    const { key } = this.settings;
    const withoutKey = (key ? message.replaceAll(key, '[key]') : message).replace(/\S*\*{4,}\S*/g, '[key]');
    return clipped(withoutKey, 500);
  }
}

/** Retry-After is in seconds, or a date. */
function waitAskedBy(headers: Headers | undefined): number | undefined {
  const [milliseconds, after] = ['retry-after-ms', 'retry-after'].map((name) => headers?.get(name) ?? '');
  const waits = [Number.parseFloat(milliseconds) / 1000, Number(after || 'x'), (Date.parse(after) - Date.now()) / 1000];
  const seconds = waits.find(Number.isFinite);
  return seconds === undefined ? undefined : Math.max(0, seconds);
}
