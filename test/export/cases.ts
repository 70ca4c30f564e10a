// The rules and tables that every engine is given. The library's own `predict` supplies the answers.

import { predict } from '../../src/api/predict.ts';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { categoryValue } from '../../src/rule/cells.ts';
import { hashOfRule, withBand } from '../../src/rule/kinds.ts';
import { cutoffRule, tokenRule } from '../../src/rule/rule.ts';
import { splitWords } from '../../src/rule/tokeniser.ts';
import { caseFolds, compositions, SOLO_RANGES, WORD_RANGES } from '../../src/rule/unicode-tables.ts';

const random = randomStream('export');
const pick = (items) => items[randomIndex(random, items.length)];
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const VARIABLE = ['$', '{env:HOME}'].join('');

const NAMES = [
  "it's",
  'say "hi"',
  'back\\slash\\',
  '100%_',
  VARIABLE,
  'two\n lines',
  'a\r\tb',
  '-- x',
  '/* y',
  '*/ z',
  '# w',
  '`tick`',
  'é中😀',
  '__proto__',
  'constructor',
  '$& $1',
  'a.b',
  'a=b',
  '\\u0041',
  ':name ?;',
  '\u2028\u001b[0m',
  '\'\'\'"""',
];
const HELPER_NAMES = 'source cells cell place token words word folded found points class totals total accent'.split(
  ' ',
);
const WORDS = [
  ...'free entry win i don t café cafe ệ ǖ straße istanbul οδοσ привет й 中 奖 か が ぱ は ゙ ก 😀 € $ 7 12345 007 nan true proto'.split(
    ' ',
  ),
  'i\u0307\u0307',
  '\u0301x',
  'أب',
  '한국',
  '𠀀',
];
const GAPS = [' ', ' ', ' ', '', ', ', '\n', "'", '_', '%', '\\', '\u00a0', '।', '\u0301', '\u0307', '\u3099', '𝒳'];
const VALUES = [
  ...NAMES,
  'c',
  'b=c',
  '1',
  '1.0',
  '-2.00',
  '1.5',
  '1.0\u2028',
  'true',
  'TRUE',
  'False',
  'tRue',
  'NaN',
  'Mum',
  'mum',
];

const wide = (word) => word.replace(/[0-9a-z]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0));
const respelt = (word) =>
  pick([word, word, word.toUpperCase(), word.normalize('NFD'), word.toUpperCase().normalize('NFD'), wide(word)]);
const sentence = (words) => times(randomIndex(random, 7), () => respelt(pick(words)) + pick(GAPS)).join('');
const padded = (value) => pick(['', '', ' ', '\t\u00a0', '\u2003']) + value + pick(['', '', '\r\n']);
const orNull = (cell) => (random() < 0.1 ? null : cell);

function keyOf(token) {
  if ('text' in token) return splitWords(token.text).join(' ');
  return JSON.stringify([token.digits, token.column, categoryValue(token.value ?? '')]);
}

/** Few different points, so that ties are common. */
function classesFrom(names, count, makeToken) {
  return names.map((name) => ({
    name,
    start: randomIndex(random, 3) - 1,
    tokens: [...new Map(times(count, makeToken).map((token) => [keyOf(token), token])).values()].map((token) => ({
      ...token,
      points: randomIndex(random, 6) - 2,
    })),
  }));
}

/** `columns` are pairs of a name and a type, and `rows` are lists of cells. */
function testCase(title, rule, columns, rows, options = {}) {
  const records = rows.map((row) => Object.fromEntries(columns.map(([name], at) => [name, row[at]])));
  const expected = options.fails
    ? undefined
    : records.map((record) => predict(rule, record, { abstain: options.abstain }) ?? null);
  return { title, rule, columns, rows, records, expected, abstain: false, ...options };
}

function certified(rule, source) {
  const claims = [{ metric: 'precision', class: source, target: 0.9, lower: 0.9, upper: 1 }];
  const facts = { verdict: 'met', confidence: 0.95, scope: 'population', draws: 50, rows: 100, tableHash: '' };
  return { ...rule, certificate: { ...facts, claims, source: `column:${source}`, ruleHash: hashOfRule(rule) } };
}

function awkwardCase(round) {
  const names = times(4, (at) => NAMES[(round * 4 + at) % NAMES.length]);
  const input = { text: names.slice(0, 2), categories: names.slice(2) };
  const makeToken = () =>
    pick([
      { text: pick(WORDS) },
      { text: pick(WORDS) },
      { text: `${pick(WORDS)} ${pick(WORDS)}` },
      { digits: pick([1, 3, 5]) },
      { column: pick(input.categories), value: pick(VALUES) },
    ]);
  const rule = tokenRule(input, round % 2 ? 'sum' : 'strongest', classesFrom(names, 20, makeToken));
  const rows = times(250, () => [sentence(WORDS), sentence(WORDS), padded(pick(VALUES)), pick(VALUES)].map(orNull));
  const columns = names.map((name) => [name, 'text']);
  const options = { abstain: round % 3 === 0, column: `${names[0]}!`, table: `t ${names[1].replace('.', '')}` };
  return testCase(`awkward text and names ${round}`, certified(rule, names.join(' ')), columns, rows, options);
}

/** Each token is a class of its own, so that any wrong match shows. */
function oneClassEach(input, tokens) {
  return tokenRule(
    input,
    'strongest',
    tokens.map((token, at) => ({ name: `c${at}`, start: 0, tokens: [{ ...token, points: 1 }] })),
  );
}

function textCase(title, rule, texts, options) {
  return testCase(
    title,
    rule,
    [['text', 'text']],
    texts.map((text) => [text]),
    options,
  );
}

function unicodeCases() {
  const spell = (...codes) => String.fromCodePoint(...codes);
  const all = compositions();
  const chains = all.flatMap((first) =>
    all.filter(({ letter }) => letter === first.composed).map(({ mark }) => spell(first.letter, first.mark, mark)),
  );
  const edges = [...WORD_RANGES, ...SOLO_RANGES].flatMap(([first, last]) => [first - 1, first, last, last + 1]);
  const texts = [
    ...caseFolds().map(([from]) => spell(from)),
    ...all.flatMap(({ letter, mark }) => [spell(letter, mark), spell(letter, mark, mark).toUpperCase()]),
    ...chains,
    ...times(127, (code) => `q${spell(code + 1)}q`),
    ...edges.filter((code) => code !== 0xd800).map((code) => `q${spell(code)}q`),
  ];
  const words = [...new Set(texts.flatMap(splitWords))].filter((word) => splitWords(word)[0] === word);
  return [1, 0.1].map((share) => {
    const kept = words.filter(() => random() < share);
    const classes = times(7, (owner) => ({
      name: `c${owner}`,
      start: 0,
      tokens: kept.filter((_, at) => at % 7 === owner).map((text) => ({ text, points: 1 })),
    }));
    return textCase(
      `every fold, accent and range, with ${share} of the words`,
      tokenRule(TEXT, 'sum', classes),
      texts,
      { abstain: true },
    );
  });
}

const TEXT = { text: ['text'], categories: [] };

function largeCase(classCount, tokenCount, combine) {
  const words = times(tokenCount * 2, (at) => `w${at.toString(36)}`);
  let next = 0;
  const classes = classesFrom(
    times(classCount, (at) => `class ${at}`),
    Math.ceil(tokenCount / classCount),
    () => ({ text: words[(2 * next++) % words.length] }),
  );
  const texts = times(200, () => sentence(words));
  return textCase(`${tokenCount} tokens in ${classCount} classes`, tokenRule(TEXT, combine, classes), texts);
}

function typedCase() {
  const cells = {
    integer: [1, 0, -2, 12345, null],
    double: [1, -0, -2, 1.5, 100, 12345678, 1e15, 0.0001, 0.1 + 0.2, Number.NaN, null],
    boolean: [true, false, null],
  };
  const types = Object.keys(cells);
  const rows = types.flatMap((type) => cells[type].map((cell) => types.map((other) => (other === type ? cell : null))));
  const values = types.flatMap((column) =>
    cells[column].filter((cell) => cell !== null).map((cell) => ({ column, value: String(cell) })),
  );
  const words = [{ text: 'nan' }, { text: '0' }, { text: 'true' }, { text: '1 5' }, { digits: 8 }, { digits: 5 }];
  const columns = types.map((type) => [type, type]);
  return [
    testCase('typed categories', oneClassEach({ text: [], categories: types }, values), columns, rows, {
      abstain: true,
    }),
    testCase('typed text', oneClassEach({ text: types, categories: [] }, words), columns, rows, { abstain: true }),
  ];
}

/** A rule may come from a table that spells a time or a float32 in any of these ways. The answers are stated here. */
function spellingCases() {
  const columns = ['float', 'timestamp', 'instant'].map((type) => [type, type]);
  const rows = [
    [Math.fround(0.7), null, null],
    [null, new Date('2024-02-29T10:00:00Z'), null],
    [null, null, new Date('2024-11-03T06:30:00.5Z')],
    [Math.fround(0.8), new Date('2024-02-29T10:00:01Z'), new Date('2024-11-03T05:30:00.5Z')],
  ];
  return Object.entries({
    PostgreSQL: ['0.7', '2024-02-29T10:00:00', '2024-11-03T06:30:00.5Z'],
    Parquet: ['0.699999988079071', '2024-02-29T10:00:00.000Z', '2024-11-03T06:30:00.500Z'],
    CSV: ['0.70', '2024-02-29 10:00:00', '2024-11-03 06:30:00.500000+00:00'],
  }).map(([source, values]) => {
    const tokens = values.map((value, at) => ({ column: columns[at][0], value, points: 2 }));
    const rule = tokenRule({ text: [], categories: columns.map(([name]) => name) }, 'sum', [
      { name: 'no', start: 1, tokens: [] },
      { name: 'yes', start: 0, tokens },
    ]);
    return testCase(`times and float32 as spelt in ${source}`, rule, columns, rows, {
      expected: ['yes', 'yes', 'yes', 'no'],
    });
  });
}

function cutoffCases() {
  const scoreCase = (title, cutoff, type, cells, options = {}) =>
    testCase(
      title,
      cutoffRule('cell', cutoff, "it's", options.below ?? VARIABLE),
      [['cell', type]],
      cells.map((cell) => [cell]),
      options,
    );
  const special = [Number.NaN, null, Infinity, -Infinity, 0, -0];
  const texts = [
    '0.7',
    ' .70 ',
    '+7E-1',
    '0.69999999999999999',
    '0.6999999999999998',
    '1.',
    '-inf',
    '+Infinity',
    'INF',
  ];
  return [
    scoreCase('doubles', 0.1 + 0.2, 'double', [0.3, 0.1 + 0.2, 1e300, 5e-324, ...special]),
    scoreCase('a cut-off of zero', 0, 'double', [-5e-324, ...special]),
    scoreCase('a huge cut-off', 1234567890123456800, 'double', [1234567890123456800, 1234567890123456500]),
    scoreCase(
      'float32',
      0.7,
      'float',
      [0.7, 0.71, 0.69, ...special].map((cell) => cell && Math.fround(cell)),
    ),
    testCase(
      'float32 on a cut-off',
      cutoffRule('cell', 0.7, 'yes', 'no'),
      [['cell', 'float']],
      [[Math.fround(0.7)], [Math.fround(0.6999999)]],
      { expected: ['yes', 'no'] },
    ),
    testCase(
      "float32 on a band's edges",
      withBand(cutoffRule('cell', 0.55, 'yes', 'no'), 0.15),
      [['cell', 'float']],
      [0.4, 0.5, 0.7].map((cell) => [Math.fround(cell)]),
      { abstain: true, expected: ['no', null, 'yes'] },
    ),
    scoreCase('integers', -2, 'integer', [-3, -2, 7, null]),
    scoreCase('scores as text', 0.7, 'text', [
      ...texts,
      '\u00a01\ufeff',
      '',
      ' ',
      'NA',
      'n/a',
      'NaN',
      'None',
      '\\N',
      '<NA>',
      null,
    ]),
    scoreCase('a constant rule', 0, 'double', [-1, 1, ...special], { below: "it's" }),
    ...['high', '1_000', '0x10', '1d', '-nan'].map((cell) =>
      scoreCase(`the score ${cell}`, 0, 'text', ['1', cell], { fails: /not a number/ }),
    ),
  ];
}

function numberCases() {
  const special = [0, -0, Infinity, -Infinity, Number.NaN, null];
  const cells = {
    double: [0.3, 0.1 + 0.2, -2, -5e-324, 1234567890123456800, 1234567890123456500, ...special],
    float: [0.3, 0.7, -2, ...special].map((cell) => cell && Math.fround(cell)),
    integer: [-3, -2, 0, 7, null],
    text: ['0.30000000000000004', '.3', ' -2 ', '-0', '-0.0', '-inf', 'Infinity', '', 'NaN', 'NA', null],
  };
  const tests = [{ atLeast: 0.1 + 0.2 }, { below: 0 }, { atLeast: 0 }, { below: -2 }, { missing: true }];
  // One class for each test, and a class that wins when none holds, so that each comparison shows alone.
  const alone = (column, test) =>
    tokenRule({ text: [], categories: [], numbers: [column] }, 'sum', [
      { name: 'no', start: 1, tokens: [] },
      { name: 'yes', start: 0, tokens: [{ column, ...test, points: 2 }] },
    ]);
  const single = Object.entries(cells).flatMap(([type, values]) =>
    [...tests, ...(type === 'double' ? [{ atLeast: 1234567890123456800 }] : [])].map((test) =>
      testCase(
        `${JSON.stringify(test)} on a ${type}`,
        alone('number', test),
        [['number', type]],
        values.map((cell) => [cell]),
      ),
    ),
  );
  const mixed = ['sum', 'strongest'].map((combine, round) => {
    const numbers = NAMES.slice(round * 11, round * 11 + 11);
    const classes = ['a', 'b', 'c'].map((name) => ({
      name,
      start: 0,
      tokens: [
        { text: name, points: 3 },
        { column: 'kind', value: name, points: 2 },
        ...numbers.map((column) => ({ column, ...pick(tests), points: 1 + randomIndex(random, 5) })),
      ],
    }));
    const types = numbers.map((_, at) => Object.keys(cells)[at % 4]);
    return testCase(
      `numbers beside words and categories, ${combine}`,
      tokenRule({ text: ['text'], categories: ['kind'], numbers }, combine, classes),
      [['text', 'text'], ['kind', 'text'], ...numbers.map((name, at) => [name, types[at]])],
      times(60, () => [pick(['a', 'b c', null]), pick(['a', 'c', null]), ...types.map((type) => pick(cells[type]))]),
      { abstain: true },
    );
  });
  const faulty = testCase('a cell that is no number', alone('x', tests[0]), [['x', 'text']], [['12 kg']], {
    fails: /not a number/,
  });
  return [...single, ...mixed, faulty];
}

function bandCases() {
  const scores = [0.4, 0.4000000000000001, 0.5, 0.5999999999999999, 0.6, 1e308, -Infinity, Number.NaN, null].map(
    (score) => [score],
  );
  const cutoff = withBand(cutoffRule('score', 0.5, 'high', 'low'), 0.1);
  const words = ['a', 'b', 'c', 'd', 'e'];
  const tokenCases = [2, 3, 5].map((classCount) => {
    const classes = times(classCount, (at) => ({
      name: `class ${at}`,
      start: randomIndex(random, 3),
      tokens: words.filter(() => random() < 0.6).map((text) => ({ text, points: randomIndex(random, 7) - 1 })),
    }));
    const texts = times(32, (bits) => words.filter((_, at) => (bits >> at) & 1).join(' '));
    return textCase(`a band, ${classCount} classes`, withBand(tokenRule(TEXT, 'sum', classes), 2), texts, {
      abstain: true,
    });
  });
  return [
    ...[true, false].map((abstain) =>
      testCase(`a band round a cut-off, abstain ${abstain}`, cutoff, [['score', 'double']], scores, { abstain }),
    ),
    ...tokenCases,
  ];
}

function edgeCases() {
  const empty = tokenRule(TEXT, 'sum', [
    { name: 'a', start: 0, tokens: [] },
    { name: 'b', start: 1, tokens: [] },
  ]);
  const lopsided = (combine) =>
    tokenRule(TEXT, combine, [
      { name: 'a', start: 1, tokens: [] },
      {
        name: 'b',
        start: 0,
        tokens: [
          { text: 'x', points: -1 },
          { text: 'y', points: 2 },
        ],
      },
    ]);
  const kana = ['か', 'か\u3099', 'は\u309a', '\u309a', 'は \u309a', 'き\u3099'];
  const helpers = { text: HELPER_NAMES.slice(0, 8), categories: HELPER_NAMES.slice(8) };
  const helperRule = oneClassEach(helpers, [{ text: 'é b' }, { digits: 2 }, { column: 'found', value: 'b' }]);
  const helperRows = times(60, () =>
    HELPER_NAMES.map(() => (random() < 0.7 ? null : pick(['e\u0301', 'b', 'b', 'É b', '42']))),
  );
  const helperColumns = HELPER_NAMES.map((name) => [name, 'text']);
  const equals = oneClassEach({ text: [], categories: ['a', 'a=b'] }, [
    { column: 'a', value: 'b=c' },
    { column: 'a=b', value: 'c' },
  ]);
  return [
    textCase('no tokens', empty, ['x', null]),
    textCase('no tokens, abstaining', empty, ['x', null], { abstain: true }),
    textCase('a class with no tokens, sum', lopsided('sum'), ['x', 'y', 'x y', 'y y x', 'z', ''], {
      table: 'shop.orders',
    }),
    textCase('a class with no tokens, strongest', lopsided('strongest'), ['x', 'y', 'z'], { table: 'rule_tokens' }),
    textCase('kana and their marks', oneClassEach(TEXT, [{ text: 'か' }, { text: '\u309a' }]), kana, { abstain: true }),
    testCase("columns named like the query's own", helperRule, helperColumns, helperRows, {
      table: 'source',
      column: 'scored',
      abstain: true,
    }),
    testCase(
      'an equals sign in a column',
      equals,
      [
        ['a', 'text'],
        ['a=b', 'text'],
      ],
      [
        ['b=c', null],
        [null, 'c'],
      ],
    ),
  ];
}

/** The names are out of order and awkward, one tag needs no token, and points cancel. */
function tagCases() {
  const words = ['w1', 'w2', 'w3', 'w4'];
  const texts = times(16, (at) => words.filter((_, place) => (at >> place) & 1).join(' '));
  const classes = ['Zed', "it's", 'back\\slash', 'é, 中', 'apple'].map((name, at) => ({
    name,
    start: [0, -1, -2, 0, 0][at],
    tokens: words.slice(at).map((text, place) => ({ text, points: place === 1 ? -1 : 2 })),
  }));
  const rules = [classes, [...classes, { name: 'usual', start: 1, tokens: [{ text: 'w4', points: -1 }] }]];
  return rules.flatMap((some) =>
    [false, true].map((abstain) =>
      textCase(`${some.length} tags${abstain ? ', abstaining' : ''}`, tokenRule(TEXT, 'each', some), texts, {
        abstain,
      }),
    ),
  );
}

export const CASES = [
  ...cutoffCases(),
  ...numberCases(),
  ...bandCases(),
  ...edgeCases(),
  ...typedCase(),
  ...spellingCases(),
  ...times(11, awkwardCase),
  ...unicodeCases(),
  ...tagCases(),
  largeCase(2, 1000, 'sum'),
  largeCase(77, 1000, 'sum'),
  largeCase(2, 30_000, 'strongest'),
];

/** A cell as text that each engine casts back to the same value. */
export function spelt(cell) {
  if (cell instanceof Date) return cell.toJSON();
  return cell === null ? null : Object.is(cell, -0) ? '-0.0' : String(cell);
}
