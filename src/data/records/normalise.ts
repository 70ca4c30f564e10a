// A cell as it is compared: its words, with no case, accents or punctuation.

import { Hasher } from '../../base/math/hash.ts';

/** Accents, and the optional vowel signs of Hebrew and Arabic. The marks of Indic scripts and Thai are letters, and stay. */
const ACCENTS = /[\u0300-\u036f]|[\u0591-\u05bd\u064b-\u065f\u0670]|[\u0640\u00ad]|\u200c|\u200d/g;
/** Letters that Unicode does not take apart. */
const PLAIN = new Map(
  Object.entries({
    ß: 'ss',
    æ: 'ae',
    œ: 'oe',
    ø: 'o',
    ł: 'l',
    đ: 'd',
    ð: 'd',
    þ: 'th',
    ı: 'i',
    ς: 'σ',
    ی: 'ي',
    ک: 'ك',
  }),
);
const UNPLAIN = new RegExp(`[${[...PLAIN.keys()].join('')}]`, 'g');
/** Scripts with no spaces whose characters carry about as much as a word. */
const IDEOGRAPHS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu;
const CHUNKS = /[\p{L}\p{M}\p{N}]+(?:[-./][\p{L}\p{M}\p{N}]+)*/gu;
const BLANKS = new Set(['null', 'n a', 'na', 'nan', 'none', 'nil', 'unknown', 'undefined', 'missing', 'not available']);

/** A chunk with a digit stays in one piece, since "kx-93/b" is one code and "1.5" one number. */
const spelled = (chunk: string): string =>
  /\d/.test(chunk) ? chunk.replaceAll('/', '-') : chunk.replace(/[-./]/g, ' ');

/** What lies past `mostLetters` becomes one word, so that cells which differ only there are not taken as equal. */
export function normalised(cell: string, mostLetters: number): string {
  if (/^[a-z\d]*$/.test(cell) && cell.length <= mostLetters) return BLANKS.has(cell) ? '' : cell;
  const whole = cell.trim();
  let text = whole.slice(0, 4 * mostLetters);
  if (/[^ -~]/.test(text)) {
    text = text.normalize('NFKD').toLowerCase().replace(ACCENTS, '');
    text = text.replace(UNPLAIN, (letter) => PLAIN.get(letter) as string).replace(IDEOGRAPHS, ' $& ');
  }
  text = (text.toLowerCase().replace(/['’]/g, '').match(CHUNKS) ?? []).map(spelled).join(' ');
  if (text === '' || BLANKS.has(text)) return '';
  if (text.length <= mostLetters && whole.length <= 4 * mostLetters) return text;
  const rest = new Hasher().text(text).text(whole.slice(4 * mostLetters).toLowerCase());
  const word = (rest.low >>> 0).toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)]);
  return `${text.slice(0, mostLetters)} ${word}`;
}
