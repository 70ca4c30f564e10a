// What a request to the first screen's server can and cannot do.

import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { JOBS } from '../../src/app/jobs/schemas.ts';
import { PAGE_JOBS } from '../../src/app/web/start/protocol.ts';
import { jobspace } from '../support/jobs.ts';
import { serve } from '../support/mock-service.ts';
import { served } from '../support/served.ts';

const ROWS = tickets(60);
const LABEL = {
  job: 'label',
  options: { text: ['message'], classes: ['billing', 'delivery', 'login'], accuracy: 0.6 },
};

async function opened() {
  const space = jobspace({ 'secret.csv': ROWS });
  mkdirSync('tables');
  space.write('tables/in.csv', ROWS);
  const server = await served('open', { file: 'tables/in.csv', browser: false });
  const post = async (path, body) => {
    const reply = await fetch(server.address + path, { method: 'POST', body: JSON.stringify(body) });
    return { status: reply.status, text: await reply.text() };
  };
  const change = async (page, one) => JSON.parse((await post(`${page}change`, { change: one, version: 0 })).text);
  const files = () => readdirSync('.', { recursive: true }).sort();
  return { space, server, post, change, files };
}

test('a request can set no option that is a command, an address, a query or a path', async () => {
  const { post, files } = await opened();
  const [before, heard] = [files(), []];
  const service = await serve((body) => heard.push(body));
  const risky = {
    command: 'touch ran',
    url: service,
    model: 'a-model',
    sql: 'SELECT 1',
    file: '../out.csv',
    '': 'secret.csv',
  };
  let tried = 0;
  for (const job of PAGE_JOBS)
    for (const [name, { form, argument }] of Object.entries(JOBS[job].options)) {
      if (argument === '' ? form !== 'argument' : !(argument in risky)) continue;
      const reply = await post('start', { job, options: { [name]: risky[argument] } });
      expect(reply, `${job} ${name}`).toMatchObject({
        status: 400,
        text: expect.stringContaining(`no option "${name}"`),
      });
      tried++;
    }
  expect((await post('start', { job: 'apply', options: {} })).status).toBe(400);
  expect(JSON.parse((await post('table', { query: 'SELECT 1' })).text).fault).toContain('no option "query"');
  expect([tried > 50, files(), heard]).toEqual([true, before, []]);
});

test('no name or address in a request reaches a file outside the folder', async () => {
  const { server, post, files } = await opened();
  const page = JSON.parse((await post('start', LABEL)).text);
  const before = files();
  for (const name of ['..', '../tables', '/', `${page}..`])
    expect([(await post('open', { name })).status, (await post('start', { ...LABEL, after: name })).status]).toEqual([
      400, 400,
    ]);
  const { hostname, port, pathname } = new URL(server.address);
  const statusOf = (path) =>
    new Promise((resolve) => request({ hostname, port, path }, (reply) => resolve(reply.resume().statusCode)).end());
  for (const path of ['../secret.csv', '..%2F..%2Fsecret.csv', 'in.csv', 'job.json', '../../cli.js'])
    for (const folder of [pathname, pathname + page])
      expect(await statusOf(folder + path), path).toBeGreaterThanOrEqual(400);
  expect(files()).toEqual(before);
});

test("a job's folder that someone else prepared is checked as a request is, and its links are not followed", async () => {
  const { space, server, post } = await opened();
  const saved = { format: 1, table: 'in.csv', started: '2020', written: {}, ...LABEL };
  for (const folder of ['tables/runs', 'tables/links', 'tables/borrows', 'elsewhere']) mkdirSync(folder);
  space.write('tables/runs/job.json', { ...saved, options: { ...LABEL.options, answersCmd: 'touch ran' } });
  space.write('tables/links/job.json', saved);
  space.write('tables/borrows/job.json', { ...saved, after: '../elsewhere' });
  space.write('elsewhere/job.json', saved);
  symlinkSync('../../secret.csv', 'tables/links/table.csv');
  symlinkSync('../elsewhere', 'tables/linked');
  const faults = { runs: 'no option "answersCmd"', links: 'is a link', borrows: 'Put that back', linked: 'has no job' };
  for (const [name, fault] of Object.entries(faults)) expect((await post('open', { name })).text).toContain(fault);
  expect((await server.get('overview')).jobs).toHaveLength(3);
  expect([existsSync('ran'), readdirSync('elsewhere')]).toEqual([false, ['job.json']]);
});

test("a job overwrites neither the user's folder of its name, nor a table that was edited after it was saved", async () => {
  const { space, server, post, change } = await opened();
  mkdirSync('tables/in-labelled');
  space.write('tables/in-labelled/table.csv', 'mine');
  const page = JSON.parse((await post('start', LABEL)).text);
  expect(page).toBe('in-labelled-2/');
  for (const index of [0, 1, 2]) await change(page, { action: 'label', index, label: ROWS[index].topic });
  await change(page, { action: 'pause', isOn: true });
  await change(page, { action: 'label', index: 3, label: 'login' });
  expect(readdirSync('tables/in-labelled-2').filter((name) => name.includes('edited'))).toEqual([]);
  space.write('tables/in-labelled-2/table.csv', 'edited');
  const { state } = await change(page, { action: 'label', index: 4, label: 'login' });
  expect(state.warnings.join()).toContain('kept as tables/in-labelled-2/table.edited.csv');
  space.write('tables/in-labelled-2/table.csv', 'edited again');
  await server.close();
  const texts = ['in-labelled/table', 'in-labelled-2/table.edited', 'in-labelled-2/table'].map((name) =>
    space.read(`tables/${name}.csv`),
  );
  expect(texts).toEqual(['mine', 'edited', 'edited again']);
});

test('a job that cannot start leaves no folder, and a paused audit gives no prediction away', async () => {
  const { server, post, change, files } = await opened();
  const before = files();
  expect((await post('start', { job: 'label', options: { text: ['nothing'], accuracy: 0.9 } })).text).toContain(
    '"nothing"',
  );
  expect(files()).toEqual(before);
  const page = JSON.parse((await post('start', { job: 'audit', options: { guess: ['topic'], accuracy: 0.9 } })).text);
  const { state } = await change(page, { action: 'pause', isOn: true });
  expect(state.ending).toMatchObject({ isShort: true, files: [], charts: [], mistakes: [] });
  expect((await fetch(`${server.address}${page}result`)).status).toBe(400);
});

test('the words of a named group get no warning, and a word that was taught does', async () => {
  const { post, change } = await opened();
  const options = { ...LABEL.options, hints: { billing: ['aardvark'] } };
  const page = JSON.parse((await post('start', { job: 'ask', options })).text);
  await change(page, { action: 'teach', token: 'zebra', label: 'login' });
  const { state } = await change(page, { action: 'pause', isOn: true });
  expect(state.hints).toHaveLength(2);
  expect(state.ending.warnings.filter((warning) => /aardvark|zebra/.test(warning))).toEqual([
    expect.stringContaining('zebra'),
  ]);
});
