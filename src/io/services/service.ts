// The one client for OpenAI-compatible services.

import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI from 'openai';
import { InputError } from '../../base/messages.ts';
import { withoutPasswordsIn } from '../../base/passwords.ts';
import { SerialQueue } from '../../base/serial-queue.ts';
import { clipped } from '../../base/wording.ts';
import { proxyFor } from './proxy.ts';
import { proxiedFetch, refusalFrom, withCauses } from './transport.ts';

interface ServiceSettings {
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
  /context[ _-]?(?:length|size|window)|too (?:long|large|big|many (?:tokens|inputs))|max\w* (?:\w+ ){0,3}(?:tokens|length|batch)|max_tokens_per_request|string_above_max_length|batch size|less than \d+ (?:tokens|characters)|at most \d+ (?:characters|requests|items)|exceeds the limit/i;

/** llama.cpp says this to all running requests when the cache that they share is full, which is no one row's fault. */
const CACHE_FULL = /context size has been exceeded/i;

/** The code of a request that took too long. */
export const TIMED_OUT = 'timed out';

/** A rate limit may also speak of too many tokens. These words say that one request alone is over it, so no wait helps. */
const OVER_RATE_ALONE = /request (?:is )?too large|tokens must be reduced/i;

/** A complaint about time may also say "too long". */
const TOO_SLOW = /(?:took|tak(?:es|en|ing)|wait\w*|ran|running) (?:\w+ )?too long|timed? ?out/i;

export function isTooLarge({ status, code, message }: ServiceError): boolean {
  if (status === 413) return true;
  if (status === 429) return OVER_RATE_ALONE.test(message);
  const mayPass = status === 408 || status === 504 || TOO_SLOW.test(message) || CACHE_FULL.test(message);
  return !mayPass && TOO_LARGE.test(`${code} ${message}`);
}

export const isHttpAddress = (url: string): boolean => /^https?:\/\//i.test(url) && URL.canParse(url);

const llmAddress = (): string => process.env.OPENAI_BASE_URL?.trim() || 'https://api.openai.com/v1';

export function isLlmHost(url: string): boolean {
  return isHttpAddress(llmAddress()) && new URL(llmAddress()).origin === new URL(url).origin;
}

/** The client adds an endpoint's path to the end of the base. So a query must be kept apart, and a pasted path left out. */
function baseAndQuery(address: URL): { baseURL: string; defaultQuery: Record<string, string> } {
  return {
    baseURL: address.href.replace(/(?:\/embeddings|\/chat\/completions)?\/*(?:[?#].*)?$/, ''),
    defaultQuery: Object.fromEntries(address.searchParams),
  };
}

export class Service {
  calls = 0;
  private readonly client: OpenAI;
  private readonly oneAtATime = new SerialQueue();

  constructor(private readonly settings: ServiceSettings) {
    const { url: address = llmAddress() } = settings;
    if (!isHttpAddress(address))
      throw new InputError('OPENAI_BASE_URL is no address. Give one such as http://localhost:8080/v1.');
    // A proxy that cannot be used is refused now, since within a request it would look like an outage.
    proxyFor(new URL(address));
    const [send, isOwnHost] = [proxiedFetch(), isLlmHost(address)];
    // The client's time-out ends when its fetch does, so reading the body here lets it cover a reply that stalls.
    const fetchWhole: typeof globalThis.fetch = async (url, init) => {
      this.calls++;
      // The client adds headers from OPENAI_ variables, which are for the LLM's own host alone.
      const plain = {
        'content-type': 'application/json',
        ...(settings.key && { authorization: `Bearer ${settings.key}` }),
      };
      const response = await send(url, isOwnHost ? init : { ...init, headers: plain });
      const [body, headers] = [await response.text(), new Headers([...response.headers])];
      return response.status < 400
        ? new Response(body || null, { status: response.status, headers })
        : refusalFrom(response.status, headers, body);
    };
    this.client = new OpenAI({
      ...baseAndQuery(new URL(address)),
      apiKey: settings.key || 'none',
      maxRetries: 0,
      timeout: Math.ceil(settings.timeoutSeconds * 1000),
      fetch: fetchWhole,
      logLevel: 'off',
    });
  }

  /** Tries again after a rate limit, a server's error or a time-out, unless the caller has a better remedy, and says how long it waits. */
  async call<Reply>(
    request: (client: OpenAI) => Promise<Reply>,
    isFinal: (failure: ServiceError) => boolean = () => false,
  ): Promise<Reply> {
    for (let tries = 0, isCrowded = false; ; tries++) {
      try {
        // Requests that crowded each other out would do so again if they came back together.
        return await (isCrowded ? this.oneAtATime.run(() => request(this.client)) : request(this.client));
      } catch (error) {
        const api = error instanceof OpenAI.APIError ? error : undefined;
        const failure = this.failureOf(error);
        const { status = 500, code, message } = failure;
        const mayPass = (status >= 500 || [408, 409, 429].includes(status)) && code !== 'insufficient_quota';
        if (!mayPass || isTooLarge(failure) || isFinal(failure) || tries === RETRIES) throw failure;
        isCrowded = CACHE_FULL.test(message);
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
    const code = error instanceof OpenAI.APIConnectionTimeoutError ? TIMED_OUT : error.code;
    return new ServiceError(this.safe(withCauses(error)), error.status, code);
  }

  /** Some servers repeat the key in their errors, whole or masked, and a failed request may repeat its address. */
  private safe(message: string): string {
    const { key } = this.settings;
    const withoutKey = (key ? message.replaceAll(key, '[key]') : message).replace(/\S*\*{4,}\S*/g, '[key]');
    return clipped(withoutPasswordsIn(withoutKey), 500);
  }
}

/** Retry-After is in seconds, or a date. */
function waitAskedBy(headers: Headers | undefined): number | undefined {
  const [milliseconds, after] = ['retry-after-ms', 'retry-after'].map((name) => headers?.get(name) ?? '');
  const waits = [Number.parseFloat(milliseconds) / 1000, Number(after || 'x'), (Date.parse(after) - Date.now()) / 1000];
  const seconds = waits.find(Number.isFinite);
  return seconds === undefined ? undefined : Math.max(0, seconds);
}
