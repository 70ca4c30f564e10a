import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { InputError, option } from '../../base/messages.ts';
import { quoted } from '../../base/wording.ts';
import type { Bytes } from './bytes.ts';
import type { Reading } from './table.ts';

export function decoderFor(
  head: Uint8Array,
  encoding: string = 'utf-8',
  fatal: boolean = true,
): InstanceType<typeof TextDecoder> {
  try {
    return new TextDecoder(getBOMEncoding(head) ?? encoding, { fatal });
  } catch {
    throw new InputError(
      `${option('encoding')} ${quoted(encoding)} is not known. Use a name such as windows-1252, utf-16le, shift_jis or gb18030.`,
    );
  }
}

export async function* textOf({ head, chunks }: Bytes, { name, options }: Reading): AsyncGenerator<string> {
  const decoder = decoderFor(head, options.encoding);
  let line = 1;
  let chunk: Buffer = head;
  try {
    for await (chunk of chunks) {
      const text = decoder.decode(chunk, { stream: true });
      line += countLineEnds(text);
      yield text;
    }
    yield decoder.decode();
  } catch (error) {
    if (!(error instanceof TypeError)) throw error;
    // The first characters may be the tail of one that began in the chunk before.
    const lenient = decoderFor(head, options.encoding, false).decode(chunk);
    const place = `line ${line + countLineEnds(lenient, Math.max(0, lenient.indexOf('\ufffd', 3)))}`;
    throw new InputError(
      `${name}, ${place}: this is not ${decoder.encoding.toUpperCase()} text. Name its encoding, such as ${option('encoding', 'windows-1252')}, or save it as UTF-8.`,
    );
  }
}

export function countLineEnds(text: string, end: number = text.length): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
