import { randomIndex, randomStream } from '../../src/base/math/random.ts';

const WORDS = {
  billing: ['invoice', 'charged', 'receipt'],
  delivery: ['parcel', 'courier', 'tracking'],
  login: ['password', 'locked', 'username'],
};
const FILLERS = 'hello please my the about again today help thanks why is not'.split(' ');

export const TAGS = Object.keys(WORDS);
export const tagsOf = (cell) => cell.split(';').filter(Boolean);

/** Each of a ticket's tags shows in two of its words. About a quarter of the tickets have none. */
export function tickets(count = 400) {
  const random = randomStream('tagged tickets');
  const pick = (items) => items[randomIndex(random, items.length)];
  return Array.from({ length: count }, (_, at) => {
    const tags = TAGS.filter(() => random() < 0.35);
    const words = tags.flatMap((tag) => [pick(WORDS[tag]), pick(FILLERS), pick(WORDS[tag])]);
    return { text: [pick(FILLERS), ...words, pick(FILLERS), `ref${at}`].join(' '), truth: tags.join(';') };
  });
}
