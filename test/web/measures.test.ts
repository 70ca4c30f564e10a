import { describe, expect, test } from 'vitest';
import { RULE } from '../../bench/validity/tables.ts';
import { guessedTickets } from '../../examples/tables.mjs';
import { scoredRows } from '../support/jobs.ts';
import { hasBrowser, serve, useBrowser } from '../support/page.ts';
import { workspace } from '../support/workspace.ts';

const GUESSED = guessedTickets(200);
const TOPICS = ['billing', 'delivery', 'login'];
const FILES = {
  'in.csv': GUESSED.map(({ topic, ...row }) => row),
  'scored.csv': scoredRows(200).map(({ truth, ...row }) => row),
  'old.json': { ...RULE, cutoff: 0.2 },
  'new.json': RULE,
};
const keyOfTopic = (index) => String(1 + TOPICS.indexOf(GUESSED[index].topic));

describe.runIf(hasBrowser)('in a browser', () => {
  const open = useBrowser();

  test.each([
    ['audit in.csv --guess guess --budget 8', keyOfTopic, "the guesses' accuracy is 4 of 8"],
    [
      'count in.csv --guess guess --guess-confidence confidence --budget 8',
      keyOfTopic,
      'Each range holds with 95% confidence',
    ],
    ['label in.csv --guess guess --accuracy 0.5 --out out.csv', keyOfTopic, "the labels' accuracy is at least 50%"],
    ['diff old.json new.json scored.csv --classes no,yes', () => '1', 'The new rule is better'],
  ])('%s shows no guess and no rule, and ends with its finding', async (command, keyOf, finding) => {
    const server = await serve(workspace(FILES), `${command} --web`);
    const { page, row, press } = await open(server.address);
    for (let index = await row(); index !== undefined; index = await row()) {
      expect(await page.innerText('.question')).not.toMatch(/guess|score/i);
      await press(keyOf(index));
    }
    await page.waitForSelector('.ending');
    expect(await page.textContent('.ending')).toContain(finding);
    expect(await page.innerText('body')).not.toContain('Download');
    await page.getByText('Finish', { exact: true }).press('Enter');
    expect(await server.ended).toMatchObject({ status: 0, stdout: expect.stringContaining(finding) });
  });
});
