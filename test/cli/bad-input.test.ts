import { expect, test } from 'vitest';
import { workspace } from '../support/workspace.ts';

const HEADER = '{"type":"header","format":1,"input":{"score":"score"}}\n';
const FILES = {
  'good.csv': 'score,label\n1,a\n2,b\n',
  'empty.csv': '',
  'header.csv': 'score,label\n',
  'words.csv': 'note,score,label\n"two\nlines",1,a\nx,high,b\n',
  'ragged.csv': 'score,label\n1,a\n2,b,c\n',
  'quote.csv': 'score,label\n1,a\n2,"b\n3,c\n',
  'twice.csv': 'score,score,label\n1,2,a\n',
  'cut.json': '{"format": 1, "kind": "cut',
  'rule.json': { format: 1, kind: 'cutoff', column: 'similarity', cutoff: 1, above: 'a', below: 'b' },
  'damaged.jsonl': `${HEADER}{"type":"ans\n{"type":"columns","columns":[]}\n`,
  'future.jsonl': '{"type":"header","format":99}\n',
};

test.each([
  ['learn good.csv --score scroe --label label', /good.csv: There is no column "scroe". Did you mean "score"\?/],
  ['learn good.csv --score score --label kind', /no column "kind".*"score" and "label"/],
  ['apply rule.json good.csv', /good.csv: There is no column "similarity"/],
  ['learn absent.csv --score score', /Cannot read absent.csv.*Check the path/],
  ['learn empty.csv --score score', /empty.csv is empty. It needs a header/],
  ['learn header.csv --score score', /header.csv has a header but no rows/],
  ['learn words.csv --score score --label label', /words.csv, line 4: "high" in the column "score" is not a number/],
  ['learn ragged.csv --score score', /ragged.csv, line 3: .*3 cells/],
  ['learn quote.csv --score score', /quote.csv, line 3: .*quote/],
  ['learn twice.csv --score score', /Columns 1 and 2 are each called "score"/],
  ['learn good.csv --label label', /--score or any of --text/],
  ['learn good.csv --text label --label label', /cannot be an input too/],
  ['learn good.csv --score score --label label --method graph', /Choose from: posterior/],
  ['learn good.csv --score score --label label --out no/rule.json', /Cannot write no\/rule.json/],
  ['show cut.json', /cut.json: The rule is not valid JSON.*learn it again/],
  ['learn good.csv --score score --journal damaged.jsonl', /damaged.jsonl, line 2: .*Mend or delete that line/],
  ['learn good.csv --score score --journal future.jsonl', /format 99.*Upgrade/],
  ['learn good.csv --score score --journal header.csv', /header.csv, line 1: This is not the header of a journal/],
  ['ask good.csv --score score', /no terminal.*--answers-from/],
  ['ask good.csv --score score --answers-from label --budget 1.5', /--budget must be a whole number/],
  ['lern good.csv', /Did you mean learn/],
])('fewlabel %s', (command, message) => {
  const { status, stdout, stderr } = workspace(FILES).run(command);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect([status, stdout]).toEqual([2, '']);
});
