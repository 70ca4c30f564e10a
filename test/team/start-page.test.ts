// A team's jobs that follow one another from the first screen.

import { expect, test } from 'vitest';
import { guessedTickets } from '../../examples/tables.mjs';
import { jobspace } from '../support/jobs.ts';
import { clientOf, served } from '../support/served.ts';

const ROWS = guessedTickets(200);
const TEAM = { show: ['message'], guess: ['guess'], people: ['ann', 'bo'], overlap: 0 };
const AUDIT = { job: 'audit', options: { ...TEAM, accuracy: 0.4 } };
const MEND = {
  job: 'label',
  options: { ...TEAM, text: ['message'], classes: ['login', 'delivery', 'billing'], accuracy: 0.9 },
  after: 'in-checked',
};

/** Opens the first screen, and takes an audit to its certificate. */
async function audited() {
  jobspace({ 'in.csv': ROWS });
  const server = await served('open', { file: 'in.csv', browser: false });
  async function enter(path, body) {
    const reply = await fetch(server.address + path, { method: 'POST', body: JSON.stringify(body) });
    return clientOf(server.address + (await reply.json()));
  }
  const leader = await enter('start', AUDIT);
  const ann = clientOf((await leader.get('state')).team.members[0].address);
  async function answer(most) {
    let { question } = await ann.get('state');
    for (let count = 0; question && count < most; count++)
      ({ question } = (
        await ann.send({ action: 'answer', index: question.index, label: ROWS[question.index].topic })
      ).state);
  }
  await answer(Infinity);
  expect((await leader.get('state')).ending.isCertified).toBe(true);
  return { server, enter, ann, answer };
}

test("a member's keys keep their classes from the audit of a column to its mending", async () => {
  const { enter, ann } = await audited();
  const { keys } = await ann.get('state');
  await enter('start', MEND);
  const state = await ann.get('state');
  expect([state.product, state.keys, keys]).toEqual(['table', keys, ['billing', 'delivery', 'login']]);
});

test('the leader is warned that another job closes an ended one, whose links say so until it is opened again', async () => {
  const { server, enter, ann } = await audited();
  expect((await server.get('overview')).endedTeams).toEqual(['in-checked']);
  await enter('start', AUDIT);
  const reply = await fetch(`${ann.address}state`);
  expect([reply.status, await reply.text()]).toEqual([410, expect.stringContaining('This job has been closed')]);
  expect((await server.get('overview')).endedTeams).toEqual([]);
  await enter('open', { name: 'in-checked' });
  expect((await ann.get('state')).asked).toBe(ann.seen.size);
  await server.close();
  await expect(fetch(`${ann.address}state`)).rejects.toThrow();
});

test('an ended job is listed with its own answers, though a later one adds to its journal', async () => {
  const { server, enter, ann, answer } = await audited();
  const own = ann.seen.size;
  await enter('start', MEND);
  await answer(3);
  const { jobs, moreFields } = await server.get('overview');
  expect(jobs.map(({ answers }) => answers)).toEqual([own + 3, own]);
  expect(JSON.stringify(moreFields)).not.toContain('papers');
});
