import type { Embed } from '../../api/encoding.ts';
import { Failure, InputError, option } from '../../common/messages.ts';
import { clipped, counted, quoted } from '../../common/wording.ts';
import { isTooLarge, Service, ServiceError } from '../service.ts';

/** A text that is refused at this length is not refused for its length. */
const SHORTEST_CUT = 32;

/** The statuses with which services refuse a batch, some without saying why. */
const REFUSALS: readonly unknown[] = [400, 413, 422];

/** The key for the LLM goes to no other host than its own, or this machine. */
function keyFor({ origin, hostname }: URL): string | undefined {
  const { EMBED_API_KEY, OPENAI_API_KEY, OPENAI_BASE_URL } = process.env;
  const isOwnHost = `${OPENAI_BASE_URL || 'https://api.openai.com'}/`.startsWith(`${origin}/`);
  const isLocal = ['localhost', '127.0.0.1', '[::1]'].includes(hostname);
  return (EMBED_API_KEY || (isOwnHost || isLocal ? OPENAI_API_KEY : undefined))?.trim();
}

/** Services differ in their limits, so a batch that is refused is halved, and a text that is too long is cut. */
export function embeddingService(
  model: string,
  url: string,
  timeoutSeconds: number,
  onNote: (sentence: string) => void,
): Embed {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new InputError(
      `${option('embedUrl')} ${quoted(url)} is no address. Give one such as http://localhost:8080/v1.`,
    );
  const base = url.replace(/(?:\/embeddings)?\/*$/, '');
  const service = new Service({ url: base, key: keyFor(new URL(url)), timeoutSeconds, onNote });
  let mostTexts = Infinity;

  async function request(input: string[]): Promise<number[][]> {
    const reply = await service.call((client) => client.embeddings.create({ model, input, encoding_format: 'float' }));
    const items = Array.isArray(reply?.data) ? reply.data : [];
    const vectors = new Map(items.map((item) => [item?.index, item?.embedding]));
    if (items.length !== input.length || input.some((_, index) => !vectors.has(index)))
      throw new ServiceError(`Its reply to ${counted(input.length, 'text')} does not hold a numbered vector for each.`);
    return input.map((_, index) => vectors.get(index) as number[]);
  }

  async function encode(texts: string[]): Promise<number[][]> {
    if (texts.length <= mostTexts) {
      try {
        return await request(texts);
      } catch (error) {
        if (!(error instanceof ServiceError && (isTooLarge(error) || REFUSALS.includes(error.status)))) throw error;
        if (texts.length === 1) {
          if (!isTooLarge(error) || texts[0].length <= SHORTEST_CUT) throw error;
          return encode([clipped(texts[0], [...texts[0]].length >> 1)]);
        }
        if (!/token|context|physical/i.test(error.message)) mostTexts = texts.length - 1;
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
