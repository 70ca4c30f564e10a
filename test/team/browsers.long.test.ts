import { describe, expect, test, vi } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { jobspace } from '../support/jobs.ts';
import { axeFindings, hasBrowser, holdChange, PATIENCE, serve, unpressable, useBrowser } from '../support/page.ts';
import { served } from '../support/served.ts';
import { parseCsv, workspace } from '../support/workspace.ts';

const TOPICS = ['billing', 'delivery', 'login'];
const ROWS = tickets(1500);
const PEOPLE = ['ann', 'bo', 'cy'];
const COMMAND = `label in.csv --text message --show id,message --classes ${TOPICS} --accuracy 0.97 --out out.csv --web --people ${PEOPLE} --overlap 0.2`;
const keyOf = (index) => String(1 + TOPICS.indexOf(ROWS[index].topic));

describe.runIf(hasBrowser)('in three browsers', () => {
  const [openers, openLeader] = [PEOPLE.map(() => useBrowser()), useBrowser()];

  async function start(space) {
    const server = await serve(space, COMMAND);
    await vi.waitUntil(() => server.output.stderr.includes('cy: '), PATIENCE);
    return { ...server, links: PEOPLE.map((name) => new RegExp(`${name}: (\\S+)`).exec(server.output.stderr)[1]) };
  }

  /** Answers until `isEnough`, and gives the rows whose answers were acknowledged, and how often there was no row to answer. */
  async function work({ page, row, read }, isEnough) {
    const done = { rows: [], waits: 0 };
    while (!(await isEnough(done))) {
      const index = await row();
      if (index === undefined) {
        done.waits++;
        await page.waitForTimeout(200);
        continue;
      }
      await read();
      const [reply] = await Promise.all([page.waitForResponse('**/change'), page.keyboard.press(keyOf(index))]);
      if ((await reply.json()).refusal === undefined) done.rows.push(reply.request().postDataJSON().change.index);
      await page.waitForSelector('.saving', { state: 'detached' });
    }
    return done;
  }
  const isDone = ({ page }) => page.getByText('all the answers that it needs').isVisible();

  test('three people answer at once to a certified result, nobody waits, only overlaps are lent twice, and each undoes their own', async () => {
    const space = workspace({ 'in.csv': ROWS });
    const server = await start(space);
    const tabs = await Promise.all(openers.map((open, at) => open(server.links[at])));
    const held = await Promise.all(tabs.map(({ row }) => row()));
    for (const [at, tab] of tabs.entries()) await tab.press(keyOf(held[at]));
    await tabs[0].press('u');
    expect([new Set(held).size, await tabs[0].row()]).toEqual([3, held[0]]);
    expect(space.records('out.labels.jsonl').at(-1)).toMatchObject({ type: 'undo', by: 'ann' });
    await tabs[1].shows('1 answer');
    expect(await axeFindings(tabs[1].page)).toEqual([]);

    const early = await Promise.all(tabs.map((tab) => work(tab, ({ rows }) => rows.length === 20)));
    expect(early.map(({ waits }) => waits)).toEqual([0, 0, 0]);
    const late = await Promise.all(tabs.map((tab) => work(tab, () => isDone(tab))));
    const leader = await openLeader(server.address);
    await leader.shows('Certified: accuracy of at least 97%');
    await leader.page.getByText('Finish', { exact: true }).click();
    await tabs[2].shows('has been finished');
    const { status, stdout } = await server.ended;

    const rows = [...held.slice(1).map(Number), ...[...early, ...late].flatMap((done) => done.rows)];
    const twice = rows.length - new Set(rows).size;
    expect([status, stdout]).toEqual([0, expect.stringContaining(`The team agreed on ${twice} of the ${twice} rows`)]);
    expect(stdout).toContain('the team of "ann", "bo" and "cy"');
    expect(twice / new Set(rows).size).toSatisfy((share) => share > 0.08 && share < 0.35);
    expect(
      parseCsv(space.read('out.csv')).filter(({ topic, prediction }) => topic === prediction).length,
    ).toBeGreaterThan(0.97 * 1500);
  });

  test('after a kill the same links go on with every acknowledged answer, and one who leaves in mid-audit stalls nobody', async () => {
    const space = workspace({ 'in.csv': ROWS });
    const first = await start(space);
    const tabs = await Promise.all(openers.map((open, at) => open(first.links[at])));
    const before = await Promise.all(tabs.map((tab) => work(tab, ({ rows }) => rows.length === 6)));
    first.child.kill('SIGKILL');
    await tabs[0].shows('The server is not answering');
    const second = await start(space);
    expect([second.address, second.links]).toEqual([first.address, first.links]);
    for (const [at, { page }] of tabs.entries()) {
      await page.waitForResponse('**/state');
      await page.waitForSelector('.banner', { state: 'detached' });
      const { rows } = await (await fetch(`${second.links[at]}history`)).json();
      expect(rows.map(({ index }) => index).reverse()).toEqual(before[at].rows);
    }

    const leaderState = async () => (await fetch(`${second.address}state`)).json();
    await Promise.all(tabs.map((tab) => work(tab, async () => (await leaderState()).target.drawn >= 5)));
    const left = Number(await tabs[2].row());
    await tabs[2].page.close();
    const rest = await Promise.all(tabs.slice(0, 2).map((tab) => work(tab, () => isDone(tab))));
    expect([(await leaderState()).ending.isCertified, Number.isInteger(left), rest[0].rows.length > 0]).toEqual([
      true,
      true,
      true,
    ]);
  });

  test('where choosing questions is slow, a member goes on to the rows in hand while their answers are saved in turn', async () => {
    const space = jobspace({ 'in.csv': ROWS });
    // Each look at the clock finds it three seconds on, so the first choice seems to take that long.
    let time = Date.now();
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => {
      time += 3000;
      return time;
    });
    const leader = await served('count', { file: 'in.csv', classes: TOPICS, people: PEOPLE, overlap: 0 }).finally(() =>
      clock.mockRestore(),
    );
    const { page, press, row, shows } = await openers[0]((await leader.get('state')).team.members[0].address);
    const release = await holdChange(page);
    const rows = [];
    for (let count = 0; count < 2; count++) {
      rows.push(Number(await row()));
      await press(keyOf(rows.at(-1)));
    }
    expect(space.answers('count.labels.jsonl')).toEqual([]);
    await shows('Saving…');
    release();
    await shows('2 answers');
    await press('u');
    expect([Number(await row()), space.answers('count.labels.jsonl').map(({ label }) => label)]).toEqual([
      rows[1],
      rows.map((index) => ROWS[index].topic),
    ]);
  });

  test("a member is cautioned before a late correction, and the leader's banner names it and undoes it", async () => {
    jobspace({ 'in.csv': ROWS.slice(0, 200) });
    const server = await served('audit', { file: 'in.csv', guess: 'topic', accuracy: 0.6, people: PEOPLE, overlap: 0 });
    const leader = await openLeader(server.address);
    await leader.shows('takes at least');
    await leader.shows('It is hidden until the audit ends');
    expect(await axeFindings(leader.page)).toEqual([]);
    const ann = await openers[0]((await server.get('state')).team.members[0].address);
    const first = Number(await ann.row());
    await work(ann, () => isDone(ann));
    await ann.page.getByTitle(`Label row ${first + 1}`, { exact: true }).click();
    expect(await ann.page.innerText('dialog')).toContain('may withdraw its result');
    await ann.pick(TOPICS.find((topic) => topic !== ROWS[first].topic));
    await leader.shows(`because ann corrected row ${first + 1}`);
    await leader.page.getByRole('button', { name: 'Undo the correction' }).click();
    await leader.shows('Certified: accuracy');
  });

  test('a team is set up on the page, a disagreement is decided there, and its links outlast the command', async () => {
    const space = workspace({ 'in.csv': ROWS.slice(0, 200) });
    const first = await serve(space, 'in.csv --no-browser');
    const { page, shows } = await openLeader(first.address);
    await page.getByText('Count the classes').click();
    await page.getByLabel('Type them').fill(String(TOPICS));
    await page.getByLabel(/^Question/).fill('What is it about?');
    await page.getByText('Answer as a team').click();
    await page.getByLabel('The people').fill('ann, <b>bo</b>');
    await page.getByLabel('The percentage').fill('100');
    await page.getByRole('button', { name: 'Start' }).click();
    await shows('<b>bo</b>');
    const links = await page.locator('.team code').allInnerTexts();
    const ann = await openers[0](links[0]);
    await ann.shows('What is it about?');
    const row = await ann.row();
    await ann.press('1');
    const bo = await openers[1](links[1]);
    expect([await bo.row(), await bo.page.getByText('New class').count()]).toEqual([row, 0]);
    await bo.press('2');
    await shows('1 disagreement to decide');
    expect(await axeFindings(page)).toEqual([]);
    await page.setViewportSize({ width: 360, height: 640 });
    expect(await unpressable(page)).toEqual([]);
    await page.getByRole('button', { name: 'billing, as ann says' }).click();
    await shows('Decided: billing');
    first.child.kill('SIGKILL');
    await ann.shows('The server is not answering');
    await serve(space, 'in.csv --no-browser');
    await ann.page.waitForSelector('.banner', { state: 'detached' });
    await ann.press('1');
    await ann.shows('2 answers');
  });
});
