// Files as people and LLMs write them.

import { expect, test } from 'vitest';
import { jobspace } from '../support/jobs.ts';

const WRAPPINGS = [(name) => name, (name) => `**${name}**`, (name) => `Label: ${name}`, (name) => `**Label: ${name}**`];
const ROWS = Array.from({ length: 24 }, (_, id) => {
  const truth = ['spam', 'not spam', 'ham'][id % 3];
  return { id, text: `about ${truth}`, truth, guess: WRAPPINGS[id % 4](truth) };
});

test.each([[undefined], [['spam', 'not spam', 'ham']]])(
  "guesses are read as an LLM's replies are, with the classes %j",
  async (classes) => {
    const { job } = jobspace({ 'in.csv': ROWS });
    const result = await job('audit', { file: 'in.csv', guess: 'guess', answersFrom: 'truth', budget: 24, classes });
    expect(result.mistakes).toEqual([]);
    expect(JSON.stringify(result)).toContain('Read the class out of 18 guesses');
  },
);

test('a text file may list one class a line, and any other file with no names is told what to hold', async () => {
  const { job, write } = jobspace({ 'in.csv': ROWS, 'list.txt': 'spam\r\n\r\nham, or eggs\r\n' });
  const learn = (classesFile) => job('learn', { file: 'in.csv', text: 'text', classesFile });
  expect((await learn('list.txt')).rule.classes.map(({ name }) => name).sort()).toEqual(['ham, or eggs', 'spam']);
  const unclear = { 'a.txt': 'label\nspam\nham\n', 'b.txt': 'spam: junk\nham: good\n', 'c.csv': 'kind\nspam\nham\n' };
  for (const [file, content] of Object.entries(unclear)) {
    write(file, content);
    await expect(learn(file)).rejects.toThrow('under the header name,description,example');
  }
});
