import type { EncoderOptions } from '../api/options.ts';
import { InputError, option } from '../common/messages.ts';
import { wholeNumber } from '../common/wording.ts';
import type { Host } from './host.ts';
import type { EmbeddingOptions } from './schemas.ts';

const BAR_WIDTH = 24;

/** A job's options as the library takes them: with the encoder that they name, and without the journal's path. */
export async function withEncoder<Options extends EmbeddingOptions & { readonly journal?: string }>(
  { embed: model, journal: _, ...options }: Options,
  host: Host,
): Promise<Omit<Options, 'embed' | 'journal'> & EncoderOptions> {
  const { embedUrl: url, timeout: timeoutSeconds } = options;
  if (model === undefined && url !== undefined)
    throw new InputError(`${option('embedUrl')} needs the name of a model there. Give it with ${option('embed')}.`);
  if (model === undefined) return options;
  function onProgress(done: number, total: number): void {
    const bar = '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
    if (done < total) host.progress(`Encoding ${bar} ${wholeNumber(done)} of ${wholeNumber(total)} texts`);
  }
  const { openEncoder } = await import('../services/encoders/encoder.ts');
  return { ...options, ...(await openEncoder(model, { url, timeoutSeconds, onProgress, onNote: host.note })) };
}
