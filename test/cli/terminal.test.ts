import { expect, test } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { atTerminal, hasScript } from '../support/terminal.ts';
import { workspace } from '../support/workspace.ts';

test.runIf(hasScript)('a person names classes, answers, skips, undoes, quits and goes on', async () => {
  const rows = tickets(200).map((row) => ({ ...row, message: `${row.message} \u001b]0;title\u0007` }));
  const { folder, records, read } = workspace({ 'in.csv': rows });
  const command = 'ask in.csv --text message --show message';
  const first = atTerminal(folder, command);
  await first.press('', 'No classes yet');
  await first.press('nbilling\r', '[1] billing');
  await first.press('nlogin\r', 'Rule so far');
  await first.press('\u001b[200~12 su\u001b[201~s', 'Skipped');
  await first.press('2', 'Saved: login');
  await first.press('u', 'Took back');
  await first.press('/ill\r', 'Saved: billing');
  await first.press('q', 'Run the same command to go on');
  expect(await first.ended).toBe(0);
  expect(first.screen()).not.toContain('\u001b]0;');
  expect(first.screen()).not.toContain('topic');
  const steps = records()
    .slice(2)
    .map(({ type, label }) => (type === 'undo' ? type : label));
  expect(steps).toEqual(['billing', 'login', null, 'login', 'undo', 'billing']);

  const second = atTerminal(folder, `${command} --more 1`);
  await second.press('', 'Question 5 of 5');
  await second.press('1', 'The budget is spent');
  expect(await second.ended).toBe(0);
  expect(JSON.parse(read('rule.json')).classes).toHaveLength(2);
});
