import type { EncoderOptions } from '../api/options.ts';
import { InputError } from '../common/input-error.ts';
import { wholeNumber } from '../common/wording.ts';
import { showProgress, tell } from './output.ts';

export interface EncoderFlags {
  readonly embed?: string;
  readonly embedUrl?: string;
  readonly timeout?: number;
}

const BAR_WIDTH = 24;

function showBar(done: number, total: number): void {
  const bar = '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
  if (done < total) showProgress(`Encoding ${bar} ${wholeNumber(done)} of ${wholeNumber(total)} texts`);
}

/** The flags with the encoder that they name, as the library takes it. */
export async function withEncoder<Flags extends EncoderFlags>(
  flags: Flags,
): Promise<Omit<Flags, 'embed'> & EncoderOptions> {
  const { embed: model, ...others } = flags;
  const { embedUrl: url, timeout: timeoutSeconds } = flags;
  if (model === undefined) {
    if (url !== undefined) throw new InputError('--embed-url needs the name of a model there. Give it with --embed.');
    return others;
  }
  const { openEncoder } = await import('../services/encoders/encoder.ts');
  return { ...others, ...(await openEncoder(model, { url, timeoutSeconds, onProgress: showBar, onNote: tell })) };
}
