import { randomIndex, randomStream } from '../../src/base/math/random.ts';

export const WORDS = {
  animal:
    'cat dog horse cow sheep goat rabbit lion tiger wolf fox bear deer mouse zebra monkey camel otter donkey pig'.split(
      ' ',
    ),
  fruit:
    'apple pear plum peach cherry grape lemon lime mango melon banana apricot fig papaya orange berry guava quince pineapple nectarine'.split(
      ' ',
    ),
};
const FILLERS = 'the a one my your that this our some every'.split(' ');

/** One telling word a row, so the words' company says nothing and only their meaning can. */
export function things(count = 400) {
  const random = randomStream('things');
  const pick = (list) => list[randomIndex(random, list.length)];
  return Array.from({ length: count }, (_, id) => {
    const kind = id % 2 ? 'animal' : 'fruit';
    return { id, text: `${pick(FILLERS)} ${pick(WORDS[kind])}`, kind, given: id < 8 ? kind : '' };
  });
}

export function vectorOf(text) {
  const random = randomStream(text);
  const isOf = (kind) => text.split(' ').some((word) => word === kind || WORDS[kind].includes(word));
  return [Number(isOf('animal')), Number(isOf('fruit')), ...Array.from({ length: 6 }, () => 0.2 * random())];
}

export const embed = async (texts) => texts.map(vectorOf);
