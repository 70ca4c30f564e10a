import { unzipSync } from 'fflate';
import { SaxesParser } from 'saxes';
import { MOST_UNPACKED_WORKBOOK_BYTES } from '../../../../base/limits.ts';
import { InputError } from '../../../../base/messages.ts';
import { wholeNumber } from '../../../../base/wording.ts';

/** Tags and attributes come without their prefixes, which differ from writer to writer. */
export interface XmlVisitor {
  open?(tag: string, attribute: (name: string) => string | undefined): void;
  /** `text` is what the element held since its last child. */
  close?(tag: string, text: string): void;
}

const CHUNK_BYTES = 1 << 20;

export function tooLarge(name: string): InputError {
  return new InputError(
    `${name} unpacks to more than the limit of ${wholeNumber(MOST_UNPACKED_WORKBOOK_BYTES / 1e6)} MB. Save the sheet as CSV.`,
  );
}

/** The XML parts of a workbook. Each is unpacked when it is read. */
export class Archive {
  constructor(
    private readonly bytes: Uint8Array,
    name: string,
  ) {
    let size = 0;
    unzipSync(bytes, {
      filter({ originalSize }) {
        size += originalSize;
        return false;
      },
    });
    if (size > MOST_UNPACKED_WORKBOOK_BYTES) throw tooLarge(name);
  }

  /** False if there is no such part. */
  read(path: string, { open, close }: XmlVisitor): boolean {
    const [part] = Object.values(
      unzipSync(this.bytes, { filter: ({ name }) => name.replaceAll('\\', '/').toLowerCase() === path.toLowerCase() }),
    );
    if (part === undefined) return false;
    const bare = (name: string): string => name.slice(name.indexOf(':') + 1);
    const parser = new SaxesParser();
    let text = '';
    parser.on('opentag', ({ name, attributes }) => {
      text = '';
      open?.(
        bare(name),
        (wanted) =>
          attributes[wanted] ??
          (wanted === 'id' ? Object.entries(attributes).find(([key]) => bare(key) === wanted)?.[1] : undefined),
      );
    });
    for (const event of ['text', 'cdata'] as const) {
      parser.on(event, (more) => {
        text += more;
      });
    }
    parser.on('closetag', ({ name }) => close?.(bare(name), text));
    const decoder = new TextDecoder();
    for (let start = 0; start < part.length; start += CHUNK_BYTES)
      parser.write(decoder.decode(part.subarray(start, start + CHUNK_BYTES), { stream: true }));
    parser.close();
    return true;
  }
}
