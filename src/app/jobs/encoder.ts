import { checkEncoder } from '../../api/encoding.ts';
import type { EncoderOptions } from '../../api/options.ts';
import { InputError, option } from '../../base/messages.ts';
import { counted, quoted, wholeNumber } from '../../base/wording.ts';
import type { OpenEncoderOptions } from '../../io/services/encoders/encoder.ts';
import { encoderOf } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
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
  if (model === undefined) return { ...options, ...host.client?.encoder };
  const { openEncoder } = await import('../../io/services/encoders/encoder.ts');
  return { ...options, ...(await openEncoder(model, { url, timeoutSeconds, ...reportingTo(host) })) };
}

/** The encoder that a saved model needs, if it needs one. Only the user's own options can cause a download or name a service. */
export async function encoderFor(rule: Rule, job: EmbeddingOptions, host: Host): Promise<EncoderOptions> {
  const wanted = encoderOf(rule);
  if (wanted?.name === undefined) return {};
  const { embed, encoder } =
    job.embed === undefined && job.embedUrl === undefined && !host.client
      ? ((await (await import('../../io/services/encoders/encoder.ts')).keptEncoder(wanted.name, reportingTo(host))) ??
        {})
      : await withEncoder(job, host);
  if (embed !== undefined) return { embed: await checkEncoder(wanted, embed), encoder };
  if (host.client) await checkEncoder(wanted, undefined);
  throw new InputError(
    `The model needs the encoder ${quoted(wanted.name)}, and fewlabel has no copy of it. If you trust that name, give it with ${option('embed')}, which may download it. For a service, add ${option('embedUrl')}.`,
  );
}

/** A wait of more seconds than this is announced, as soon as the first batches show the pace. */
const LONG_WAIT = 30;

export function reportingTo(host: Host): OpenEncoderOptions {
  let start: { done: number; total: number; time: number; isTold: boolean } | undefined;
  function onProgress(done: number, total: number): void {
    if (start?.total !== total || done <= start.done) start = { done, total, time: Date.now(), isTold: false };
    const seconds = ((Date.now() - start.time) / 1000 / (done - start.done)) * (total - done);
    if (seconds > LONG_WAIT && !start.isTold) {
      start.isTold = true;
      host.note(
        `Encoding ${counted(total, 'text')} will take up to about ${counted(Math.ceil(seconds / 60), 'minute')}. A run that is stopped keeps what it has encoded.`,
      );
    }
    const bar = '█'.repeat(Math.floor((BAR_WIDTH * done) / total)).padEnd(BAR_WIDTH, '░');
    if (done < total) host.progress(`Encoding ${bar} ${wholeNumber(done)} of ${wholeNumber(total)} texts`);
  }
  return { onProgress, onNote: host.note };
}
