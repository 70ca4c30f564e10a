import type { Embed } from '../../../api/encoding.ts';
import { Failure, InputError, option } from '../../../base/messages.ts';
import { clipped, counted, quoted } from '../../../base/wording.ts';
import { shownPath } from '../../table/databases/address.ts';
import { isHttpAddress, isLlmHost, isTooLarge, Service, ServiceError, TIMED_OUT } from '../service.ts';

/** A text that is refused at this length is not refused for its length. */
const SHORTEST_CUT = 32;

/** The statuses with which services refuse a batch, some without saying why. */
const REFUSALS: readonly unknown[] = [400, 413, 422];

/** A text that says nothing, whose vector takes the place of a rejected one's. */
const STAND_IN = 'text';
const MOST_REJECTED = 20;

/** The key for the LLM goes to no other host than its own, or this machine. */
function keyFor({ href, hostname }: URL): string | undefined {
  const { EMBED_API_KEY, OPENAI_API_KEY } = process.env;
  const isLocal = ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
  return (EMBED_API_KEY || (isLlmHost(href) || isLocal ? OPENAI_API_KEY : undefined))?.trim();
}

/** Services differ in their limits, so a batch that is refused is halved, and a text that is too long is cut. */
export function embeddingService(
  model: string,
  url: string,
  timeoutSeconds: number,
  onNote: (sentence: string) => void,
): Embed {
  if (!isHttpAddress(url))
    throw new InputError(
      `${option('embedUrl')} ${quoted(shownPath(url))} is no address. Give one such as http://localhost:8080/v1.`,
    );
  const service = new Service({ url, key: keyFor(new URL(url)), timeoutSeconds, onNote });
  let [mostTexts, rejected] = [Infinity, 0];

  async function request(input: string[]): Promise<number[][]> {
    const reply = await service.call(
      (client) => client.embeddings.create({ model, input, encoding_format: 'float' }),
      ({ code }) => code === TIMED_OUT && input.length > 1,
    );
    const items = Array.isArray(reply?.data) ? reply.data : [];
    // Gemini leaves out an index of 0, and a service that numbers nothing keeps the order.
    const isNumbered = items.some((item) => item?.index);
    const vectors = new Map(items.map((item, at) => [item?.index ?? (isNumbered ? 0 : at), item?.embedding]));
    if (items.length !== input.length || input.some((_, index) => !vectors.has(index)))
      throw new ServiceError(`Its reply to ${counted(input.length, 'text')} does not hold a numbered vector for each.`);
    return input.map((_, index) => vectors.get(index) as number[]);
  }

  /** If the service takes a harmless text, the fault is this one's, and one row is not worth stopping for. */
  async function standInFor(text: string, error: ServiceError): Promise<number[][]> {
    const vectors = await request([STAND_IN]).catch(() => Promise.reject(error));
    if (++rejected > MOST_REJECTED)
      throw new ServiceError(`It has rejected ${rejected} texts, the last being ${quoted(text)}: ${error.message}`);
    onNote(
      `Warning: The embedding service rejected ${quoted(text)}, so it gets the vector of a text that says nothing. It said: ${error.message}`,
    );
    // The batches were refused for this text, and not for their size.
    mostTexts = Infinity;
    return vectors;
  }

  async function encode(texts: string[]): Promise<number[][]> {
    if (texts.length <= mostTexts) {
      try {
        return await request(texts);
      } catch (error) {
        if (!(error instanceof ServiceError)) throw error;
        const isSlow = error.code === TIMED_OUT && texts.length > 1;
        if (!isSlow && !isTooLarge(error) && !REFUSALS.includes(error.status)) throw error;
        if (texts.length === 1) {
          if (!isTooLarge(error) || texts[0].length <= SHORTEST_CUT) return standInFor(texts[0], error);
          return encode([clipped(texts[0], [...texts[0]].length >> 1)]);
        }
        if (isSlow)
          onNote(
            `The service took over ${timeoutSeconds} s for ${counted(texts.length, 'text')}, so it now gets fewer at a time.`,
          );
        if (!/token|context|physical/i.test(error.message)) mostTexts = Math.min(mostTexts, texts.length - 1);
      }
    }
    const half = texts.length >> 1;
    return [...(await encode(texts.slice(0, half))), ...(await encode(texts.slice(half)))];
  }

  return (texts) =>
    encode(texts).catch((error) => {
      if (!(error instanceof ServiceError)) throw error;
      throw new Failure(
        `The embedding service failed: ${error.message} (Check that it is running, that ${option('embedUrl')} ends in its /v1, the model in ${option('embed')}, and EMBED_API_KEY.)`,
      );
    });
}
