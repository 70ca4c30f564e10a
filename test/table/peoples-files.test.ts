// Files as spreadsheets, data frames, Spark and labelling tools really write them.

import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readdirSync } from 'node:fs';
import { DuckDBInstance } from '@duckdb/node-api';
import { describe, expect, test, vi } from 'vitest';
import { pairs, tickets } from '../../examples/tables.mjs';
import { exportRule, learn, predict } from '../../src/index.ts';
import { openJournal, readRows } from '../../src/node.ts';
import { book, text } from '../support/workbook.ts';
import { workspace } from '../support/workspace.ts';

const CUTOFF = { format: 1, kind: 'cutoff', column: 'score', cutoff: 0.5, above: 'yes', below: 'no' };

async function read(name, content, options = {}) {
  const notes = [];
  const rows = await readRows(workspace({ [name]: content }).path(name), {
    ...options,
    onNote: (note) => notes.push(note),
  });
  return { rows, notes: notes.join(' ') };
}

describe('labels', () => {
  const TEXTS = [
    'red apple',
    'green pear',
    'red cherry',
    'green lime',
    'red rose',
    'green leaf',
    'red brick',
    'green moss',
  ];
  function learnFrom(labels, options = {}) {
    const { rule, labelsKnown, warnings } = learn(
      TEXTS.map((text, at) => ({ text, label: labels[at] ?? '' })),
      { text: 'text', label: 'label', ...options },
    );
    return [
      rule.classes
        .map(({ name }) => name)
        .sort()
        .join(' '),
      labelsKnown,
      warnings.join(' '),
    ];
  }

  test.each([
    [
      ["['a']", '["b"]', 'a', '[]', 'c("a")', '{"choices": ["b"]}'],
      {},
      ['a b', 5, /list that names one class.*"\[\]" was read as no label/],
    ],
    [[['a'], ['b'], []], {}, ['a b', 2, /list that names one class/]],
    [['a', 'b', "['a', 'b']"], {}, ["['a', 'b'] a b", 3, /several labels/]],
    [['a', 'b', 'a; b'], {}, ['a a; b b', 3, /several labels/]],
    [['[a]', '[b]', 'a/v'], {}, ['[a] [b] a/v', 3, /^$/]],
    [['TRUE', 'FALSE', '1', '0.0', 'TRUE', 'FALSE'], {}, ['FALSE TRUE', 6, /Read "1" as "TRUE"/]],
    [[1, 0, -1, -1, -1], {}, ['-1 0 1', 5, /often means "unlabelled"/]],
    [[1, 0, -1, -1, -1], { unlabelled: ['-1'] }, ['0 1', 2, /^$/]],
    [[1, -1, -1, -1], {}, ['-1 1', 4, /^$/]],
    [[1.5, 2, 2.5, 3.5, 4.5], {}, ['1.5 2 2.5 3.5 4.5', 5, /^$/]],
  ])('%j with %j', (labels, options, [classes, count, warning]) => {
    expect(learnFrom(labels, options)).toEqual([classes, count, expect.stringMatching(warning)]);
  });

  test('probabilities are refused, unless they are declared as classes', () => {
    const labels = ['0.91', '0.12', '0.87', '0.33'];
    expect(() => learnFrom(labels)).toThrow(/look like scores.*`score`/);
    expect(learnFrom(labels, { classes: labels })[1]).toBe(4);
  });

  test('skips are counted, with a warning when most rows were skipped', () => {
    const { succeed } = workspace({
      'in.csv': tickets(200).map((row, at) => ({ ...row, topic: at % 4 ? '' : row.topic })),
    });
    const { stdout, stderr } = succeed('ask in.csv --text message --answers-from topic --budget 24');
    expect([stdout, stderr]).toEqual([
      expect.stringMatching(/Of the 24 rows asked, \d+ were skipped/),
      expect.stringMatching(/Warning: The source skipped/),
    ]);
  });
});

describe('text', () => {
  test('a dotted path reads a nested field, and an object column lists its paths', () => {
    const rows = tickets(40).map(({ message, topic }, at) => ({
      task: { body: { message }, queue: 'inbox' },
      topic: at < 12 ? topic : null,
    }));
    const { succeed, run, json } = workspace({ 'in.jsonl': rows.map((row) => JSON.stringify(row)).join('\n') });
    expect(succeed('learn in.jsonl --text task --label topic').stderr).toContain(
      '"task.body.message" and "task.queue"',
    );
    expect(run('learn in.jsonl --text task.mesage --label topic')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"task.body.message"'),
    });
    const { rule } = json('learn in.jsonl --text task.body.message --label topic');
    expect(rule).toEqual(learn(rows, { text: 'task.body.message', label: 'topic' }).rule);
    expect(succeed('apply rule.json in.jsonl').stdout.split('\n', 2)).toEqual([
      'task,topic,prediction',
      expect.stringMatching(`${predict(rule, rows[0])}$`),
    ]);
  });

  test('HTML gets a warning, and a stray ampersand none', () => {
    const warningsFor = (text) =>
      learn(
        [
          { text, label: 'a' },
          { text: 'plain', label: 'b' },
        ],
        { text: 'text', label: 'label' },
      ).warnings.join();
    expect([warningsFor('<p>cr&egrave;me</p>'), warningsFor('R&D; 3 < 4')]).toEqual([
      expect.stringContaining('ignore: ["p","egrave"]'),
      '',
    ]);
  });
});

describe('CSV', () => {
  test("Spark's backslashes are read with a flag, which the error names", async () => {
    const text = 'text,n\n"say \\"hi\\", in C:\\\\",1\nbare\\\\path,2\n';
    await expect(read('a.csv', text)).rejects.toThrow('`backslash`');
    expect((await read('a.csv', text, { backslash: true })).rows.map((row) => row.text)).toEqual([
      'say "hi", in C:\\',
      'bare\\\\path',
    ]);
  });

  test.each([
    [',kg,m/s', true],
    ['-,(kg),', true],
    ['bolt,12 kg,3', false],
    ['bolt,NA,NA', false],
  ])('%s under the header is a row of units: %s', async (line, isUnits) => {
    const { rows, notes } = await read('a.csv', `name,mass,speed\n${line}\na,1,2\nb,3,4\nc,5,6\n`);
    expect([rows.length, notes.includes('units')]).toEqual([isUnits ? 3 : 4, isUnits]);
  });

  test('a total gets a warning, and `footer` leaves it out with any note below', async () => {
    const text = 'item,score\na,1\nb,2\nGrand Total,3\n';
    expect((await read('a.csv', text)).notes).toMatch(/looks like a total.*footer/);
    expect((await read('a.csv', `${text}\nPrinted on Monday\n`, { footer: 2 })).rows).toHaveLength(2);
  });

  test('a file that is written keeps the byte-order mark', () => {
    const { succeed, read: text } = workspace({ 'in.csv': '\ufeffscore\r\n1\r\n', 'rule.json': CUTOFF });
    succeed('apply rule.json in.csv --out out.csv');
    expect(text('out.csv')).toBe('\ufeffscore,prediction\n1,yes\n');
  });

  test('a function finds a column as apply does', async () => {
    const { folder } = workspace({
      'rule.mjs': exportRule(CUTOFF, { to: 'js' }),
      'rule.py': exportRule(CUTOFF, { to: 'python' }),
    });
    const python = execFileSync('python3', ['-c', 'import rule; print(rule.predict({" Score": 1}))'], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect([(await import(`${folder}/rule.mjs`)).predict({ ' Score': 1 }), python.trim()]).toEqual(['yes', 'yes']);
  });

  test('a flag that is given twice is refused, unless it is a list', () => {
    const { run } = workspace({ 'in.csv': 'a,b,label\nx,y,1\n' });
    expect(run('learn in.csv --score a --score b')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--score is given twice'),
    });
    expect(JSON.parse(run('learn in.csv --text a --text b --label label --json').stdout).rule.text).toEqual(['a', 'b']);
  });
});

describe('Parquet', async () => {
  const database = await (await DuckDBInstance.create()).connect();

  test('every cell keeps its value', async () => {
    const cells = {
      '98765432109876543210987654321::DECIMAL(38,0)': '98765432109876543210987654321',
      '-0.50::DECIMAL(9,2)': '-0.50',
      '7.100::DECIMAL(18,3)': '7.100',
      "TIME '09:05:00.25'": '09:05:00.25',
      "DATE '2024-02-29'": '2024-02-29',
      "TIMESTAMP '1969-12-31 23:59:59.000001'": '1969-12-31T23:59:59.000001Z',
      "INTERVAL '14 months 3 days 2 seconds'": 'P14M3DT2S',
      "'\\xFF\\x00'::BLOB": '\\xff00',
      "'é'": 'é',
      '[1.10::DECIMAL(30,2), NULL]': '["1.10",null]',
      "{'price': 2.50::DECIMAL(4,2), 'name': 'x'}": '{"price":"2.50","name":"x"}',
      "MAP {'k': [3.0::DECIMAL(4,1)]}": '{"k":["3.0"]}',
      'NULL::DECIMAL(4,2)': '',
    };
    const { path } = workspace();
    await database.run(
      `COPY (SELECT ${Object.keys(cells).map((cell, at) => `${cell} AS c${at}`)}) TO '${path('a.parquet')}'`,
    );
    expect(Object.values((await readRows(path('a.parquet')))[0])).toEqual(Object.values(cells));
  });

  test('a folder of parts is one table, with the columns that its folders name', async () => {
    const { path, write } = workspace();
    await database.run(
      `COPY (SELECT range AS id, 'a/' || range % 2 AS kind FROM range(4)) TO '${path('table')}' (FORMAT parquet, PARTITION_BY (kind))`,
    );
    write('table/_SUCCESS', '');
    expect((await readRows(path('table'))).map(({ id, kind }) => id + kind)).toEqual(['0a/0', '2a/0', '1a/1', '3a/1']);
    mkdirSync(path('table/_delta_log'));
    await expect(readRows(path('table'))).rejects.toThrow('rows that were deleted');
  });
});

describe('workbooks', () => {
  test('dates and times read as they were typed', async () => {
    const cells = [
      [1, 45351],
      [2, 45351.416666666664],
      [3, 0.416666666666666],
      [4, 1.5],
      [5, 2.5],
    ];
    const { rows } = await read(
      'a.xlsx',
      book([text('A1', 'when'), ...cells.map(([style, value]) => `<c s="${style}"><v>${value}</v></c>`)]),
    );
    expect(rows.map(({ when }) => when)).toEqual(['2024-02-29', '2024-02-29T10:00:00', '10:00:00', '36:00:00', '2.5']);
  });

  test('errors keep their text, a merged cell counts for each row, and a formula with no value is named', async () => {
    const rows = [
      text('A1', 'score') + text('B1', 'label') + text('C1', 'sum'),
      `<c t="e"><v>#DIV/0!</v></c>${text('B2', 'yes')}<c><f>A2</f></c>`,
      '<c><v>1</v></c>',
    ];
    const { succeed, run, write } = workspace({
      'a.xlsx': book(rows, '<mergeCells><mergeCell ref="B2:B3"/></mergeCells>'),
      'rule.json': CUTOFF,
    });
    expect(succeed('apply rule.json a.xlsx')).toMatchObject({
      stdout: 'score,label,sum,prediction\n#DIV/0!,yes,,\n1,yes,,yes\n',
      stderr: expect.stringMatching(/"score" has an error.*1 cell/),
    });
    write('rule.json', { ...CUTOFF, column: 'sum' });
    expect(run('apply rule.json a.xlsx')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/"sum" has 1 formula with no stored value. Open/),
    });
  });

  test('a stray cell in the far corner costs one column', async () => {
    const { rows } = await read(
      'a.xlsx',
      book([text('A1', 'a') + text('B1', 'b'), text('A2', 'x'), text('XFD1048576', 'note')]),
      { columns: ['a', 'b'] },
    );
    expect(rows).toEqual([
      { a: 'x', b: '', '': '' },
      { a: '', b: '', '': 'note' },
    ]);
  });
});

describe('limits', () => {
  test.each([
    [
      'a.csv',
      `${Array.from({ length: 100_001 }, (_, at) => `c${at}`)}\n`,
      /a.csv has more than the limit of 100,000 columns/,
    ],
    ['a.jsonl', Array.from({ length: 2000 }, (_, at) => `{"k${at}":1}`).join('\n'), /a.jsonl has 2,000 different keys/],
    [
      'a.jsonl',
      `{"a":1}\n{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`,
      /a.jsonl, line 2: the record is nested deeper/,
    ],
  ])('%s past a limit is refused (%#)', async (name, content, message) => {
    await expect(read(name, content)).rejects.toThrow(message);
  });

  test('too many classes are refused', () => {
    const rows = Array.from({ length: 501 }, (_, at) => ({ text: 'x', label: `class ${at}` }));
    expect(() => learn(rows, { text: 'text', label: 'label' })).toThrow('limit of 500 classes');
  });

  test.runIf(process.platform === 'linux')('a full disk names the file', () => {
    expect(
      workspace({ 'in.csv': 'score\n1\n', 'rule.json': CUTOFF }).run('apply rule.json in.csv --out /dev/full').stderr,
    ).toContain('Cannot write /dev/full: the disk is full');
  });
});

describe('interruptions', () => {
  test('a journal that ends in zeros opens whole, and goes on', async () => {
    const { succeed, path, answers } = workspace({ 'in.csv': tickets(50) });
    succeed('ask in.csv --text message --answers-from topic --budget 3');
    appendFileSync(path('rule.labels.jsonl'), `{"type":"ans${'\0'.repeat(4000)}`);
    expect((await openJournal(path('rule.labels.jsonl'))).journal).toHaveLength(5);
    succeed('ask in.csv --text message --answers-from topic --budget 4');
    expect(answers()).toHaveLength(4);
  });

  test.each(['SIGINT', 'SIGTERM'])('%s leaves no temporary file, and ask saves its rule', async (signal) => {
    const { start, folder, answers } = workspace({ 'in.csv': pairs(3000), 'cut.json': CUTOFF });
    const applying = start('apply cut.json - --out out.csv');
    applying.child.stdin.on('error', () => {}).write(`score\n${'0.75\n'.repeat(500)}`);
    await vi.waitUntil(() => readdirSync(folder).some((name) => name.endsWith('.tmp')), 30_000);
    const asking = start('ask in.csv --score similarity --answers-from verdict --budget 3000');
    await vi.waitUntil(() => answers().length > 5, 30_000);
    for (const { child } of [applying, asking]) child.kill(signal);
    expect([(await applying.ended).status > 128, (await asking.ended).status, answers().length < 1000]).toEqual([
      true,
      0,
      true,
    ]);
    expect(readdirSync(folder).sort()).toEqual(['cut.json', 'in.csv', 'rule.json', 'rule.labels.jsonl']);
  });
});

test('predict refuses an unknown option', () => {
  expect(() => predict(CUTOFF, { score: 1 }, { abstian: true })).toThrow('no option "abstian"');
});
