import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { pairs, tickets } from '../../examples/tables.mjs';
import { hasBrowser, serve, useBrowser } from '../support/page.ts';
import { workspace } from '../support/workspace.ts';

const TOPICS = ['billing', 'delivery', 'login'];
const ASK = `ask in.csv --text message --show id,message --classes ${TOPICS} --web`;

describe.runIf(hasBrowser)('in a browser', () => {
  const open = useBrowser();

  test('the keyboard alone labels to a certified cut-off, and the audit gives nothing away', async () => {
    const rows = pairs(1000);
    const space = workspace({ 'in.csv': rows });
    const server = await serve(
      space,
      'ask in.csv --score similarity --show id,similarity --classes different,match --accuracy 0.9 --web',
    );
    const { page, row, press, shows, requests } = await open(server.address);
    let audited = 0;
    for (let index = await row(); index !== undefined; index = await row()) {
      const text = await page.innerText('body');
      if (text.includes('Auditing') && audited++ === 0) {
        expect(text).not.toMatch(/similarity|Download|→/);
        expect(await (await fetch(`${server.address}preview`)).json()).toBeNull();
        expect((await fetch(`${server.address}rule.json`)).status).toBe(400);
        expect(await (await fetch(`${server.address}history`)).text()).not.toContain('similarity');
      }
      if (space.answers().length === 12) await page.waitForSelector('svg .cut', { state: 'attached' });
      await press(rows[index].verdict === 'match' ? '2' : '1');
    }
    await shows('Certified: accuracy of at least 90%');
    expect(audited).toBeGreaterThan(20);
    expect(await (await fetch(`${server.address}rule.json`)).text()).toBe(space.read('rule.json'));
    await page.getByText('Finish', { exact: true }).press('Enter');
    expect(await server.ended).toMatchObject({ status: 0, stdout: expect.stringContaining('Certified') });
    expect(requests.filter((url) => !url.startsWith(server.address))).toEqual([]);
  });

  test('undo, skip, a new class, a correction, a search and a taught token all reach the journal', async () => {
    const rows = tickets(400);
    const space = workspace({ 'in.csv': rows });
    const { page, row, press, shows, pick } = await open((await serve(space, ASK)).address);
    for (let turn = 0; turn < 6; turn++) await press(String(1 + TOPICS.indexOf(rows[await row()].topic)));
    const seventh = await row();
    await press('1');
    await press('u');
    expect(await row()).toBe(seventh);
    await press('s');

    await page.keyboard.press('t');
    await page.waitForSelector('aside input:focus');
    await page.keyboard.type('Refund\n');
    await pick('bil');
    await page.waitForSelector('[aria-label="Tokens of billing"] .token:has-text("refund")');
    await page.locator('.token:has-text("refund")').first().press('Enter');
    await shows('need a refund');

    await page.keyboard.press('n');
    await pick('other');
    await shows('Saved: other');
    await page.keyboard.press('a');
    await page.getByTitle(`Label row ${Number(seventh) + 1}`, { exact: true }).press('Enter');
    await pick('login');
    await shows('is now login');
    await page.keyboard.press('f');
    await page.waitForSelector('aside input:focus');
    await page.keyboard.type('DEPOT');
    await shows(`${rows.filter(({ message }) => message.includes('depot')).length} rows found`);
    await page.getByText('Label…').first().press('Enter');
    await pick('deliv');
    await shows('is now delivery');

    const steps = space
      .records()
      .slice(9)
      .map(({ type, label, reason }) =>
        [type, label, ['correction', 'picked'].find((one) => one === reason)].filter(Boolean).join(),
      );
    expect(steps).toEqual([
      'undo',
      'answer',
      'edit',
      'answer,other',
      'answer,login,correction',
      'answer,delivery,picked',
    ]);
  });

  test('a number is shown with its place in its column, and a threshold lists its rows', async () => {
    const rows = Array.from({ length: 100 }, (_, at) => ({ amount: at * at }));
    const server = await serve(workspace({ 'in.csv': rows }), 'ask in.csv --numbers amount --classes low,high --web');
    const { page, row, press, shows } = await open(server.address);
    for (let turn = 0; turn < 6; turn++) {
      const index = Number(await row());
      expect(Math.abs(Number(/percentile (\d+)/.exec(await page.innerText('.place'))[1]) - index)).toBeLessThanOrEqual(
        1,
      );
      await press(index < 50 ? '1' : '2');
    }
    await page.getByText('The thresholds behind the card').click();
    await page.locator('.token:has-text("amount >=")').first().press('Enter');
    await shows('Rows with amount >=');
  });

  test('a reload, a second tab and a restarted server lose and double nothing', async () => {
    const space = workspace({ 'in.csv': tickets(200) });
    const server = await serve(space, ASK);
    const [first, second] = [await open(server.address), await open(server.address)];
    await second.page.route('**/state', () => {});
    await first.press('1');
    await second.press('2');
    await second.shows('Another tab moved on');
    await first.page.reload();
    await first.shows('1 answer');
    const waiting = await first.row();
    expect(await second.row()).toBe(waiting);

    server.child.kill('SIGKILL');
    await first.shows('The server is not answering');
    const third = await open((await serve(space, ASK)).address);
    expect(await third.row()).toBe(waiting);
    expect(space.answers().map(({ label }) => label)).toEqual(['billing']);
  });

  test('markup in rows, columns and classes is text, and a narrow window needs no sideways scroll', async () => {
    const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
    const space = workspace({
      'in.csv': [1, 2, 3].map((id) => ({ message: `${markup} ${'w'.repeat(200)}${id}`, '<i>note</i>': markup })),
    });
    const server = await serve(space, 'ask in.csv --text message --classes <u>a</u>,b --web');
    const { page, press, shows } = await open(server.address, { width: 360, height: 640 });
    await press('1');
    await page.keyboard.press('a');
    for (const text of [markup, '<i>note</i>', '<u>a</u>', 'newest first']) await shows(text);
    expect(await page.locator('img, i, u').count()).toBe(0);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
  });
});

test('a correction against a certified rule takes the certificate out of its file at once', async () => {
  const rows = pairs(600);
  const space = workspace({
    'in.csv': rows,
    'rule.json': { format: 1, kind: 'cutoff', column: 'similarity', cutoff: 0.77, above: 'match', below: 'different' },
  });
  const { address } = await serve(space, 'audit rule.json in.csv --accuracy 0.7 --web');
  let state = await (await fetch(`${address}state`)).json();
  const send = async (change) => {
    ({ state } = await (
      await fetch(`${address}change`, { method: 'POST', body: JSON.stringify({ version: state.version, change }) })
    ).json());
  };
  const { index } = state.question;
  while (state.question)
    await send({ action: 'answer', index: state.question.index, label: rows[state.question.index].verdict });
  expect(JSON.parse(space.read('rule.json')).certificate.verdict).toBe('met');
  await send({ action: 'label', index, label: 'neither' });
  expect(JSON.parse(space.read('rule.json')).certificate).toBeUndefined();
});

test('the server needs its secret, and refuses other hosts and origins', async () => {
  const space = workspace({ 'in.csv': tickets(50) });
  const { address } = await serve(space, ASK);
  const { version, question } = await (await fetch(`${address}state`)).json();
  const body = JSON.stringify({ version, change: { action: 'answer', index: question.index, label: 'login' } });
  const post = (url, headers = {}, text = body) =>
    new Promise((resolve) =>
      request(url, { method: 'POST', headers }, (reply) => resolve(reply.resume().statusCode)).end(text),
    );
  const { origin } = new URL(address);
  expect([
    await post(`${origin}/change`),
    await post(`${origin}/${'x'.repeat(24)}/change`),
    await post(`${address}change`, { origin: 'http://elsewhere.example' }),
    await post(`${address}change`, { host: 'elsewhere.example' }),
    await post(`${address}change`, {}, '{"version":'),
  ]).toEqual([403, 403, 403, 403, 400]);
  expect(space.answers()).toEqual([]);
  expect([await post(`${address}change`, { origin }), await post(`${address}change`)]).toEqual([200, 200]);
  expect(space.answers()).toHaveLength(1);
});
