// A team's job, through the requests that its pages make.

import { statSync } from 'node:fs';
import { request } from 'node:http';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { guessedTickets, shopLists } from '../../examples/tables.mjs';
import { exposureOf } from '../../src/app/web/site.ts';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { jobspace } from '../support/jobs.ts';
import { clientOf, served } from '../support/served.ts';

const TOPICS = ['billing', 'delivery', 'login'];
const ROWS = guessedTickets(500);
const PEOPLE = ['ann', 'bo', 'cy'];
const TEAM = { file: 'in.csv', show: ['message'], classes: TOPICS, people: PEOPLE };
const AUDIT = { ...TEAM, guess: 'guess', budget: 150 };
const truthOf = (index) => ROWS[index].topic;
const otherThan = (label) => TOPICS.find((name) => name !== label);

async function team(job, options) {
  const leader = await served(job, options);
  const links = (await leader.get('state')).team.members.map(({ name, address }) => [name, clientOf(address)]);
  return { leader, ...Object.fromEntries(links) };
}

/** Answers the member's row, if they have one, and gives its index. */
async function answer(member, labelOf = truthOf) {
  const { question, match } = await member.get('state');
  const said = question && labelOf(question.index, match);
  if (question)
    await member.send({ action: 'answer', index: question.index, label: String(said), ticked: match && said });
  return question?.index;
}

async function play(room, labelOf = () => truthOf, most = Infinity) {
  for (let turn = 0; turn < most && !(await room.leader.get('state')).ending; turn++) {
    // Everyone has a row in hand while another answers.
    for (const name of PEOPLE) await room[name].get('state');
    await answer(room[PEOPLE[turn % 3]], labelOf(PEOPLE[turn % 3]));
  }
  return room.leader.get('state');
}

test('a disagreement counts against the claim until it is decided, and the result and its report tell of the team', async () => {
  const space = jobspace({ 'in.csv': ROWS });
  const room = await team('audit', { ...AUDIT, budget: 30, overlap: 1, report: 'report.html' });
  const row = await answer(room.ann);
  expect(await answer(room.bo, (index) => otherThan(truthOf(index)))).toBe(row);
  const second = await answer(room.ann);
  await answer(room.cy, (index) => otherThan(truthOf(index)));
  const { team: view } = await room.leader.get('state');
  expect(view.disputes.map(({ index, opinions }) => [index, opinions.map(({ name }) => name)])).toEqual([
    [row, ['ann', 'bo']],
    [second, ['ann', 'cy']],
  ]);
  await room.leader.send({ action: 'label', index: row, label: truthOf(row) });
  expect(space.answers('guesses.labels.jsonl').at(-1)).toMatchObject({ reason: 'decision', label: truthOf(row) });
  expect((await room.leader.send({ action: 'undo' })).state.team.undecided).toBe(2);
  await room.leader.send({ action: 'redo' });
  await play(room);

  const { certificate, agreement } = await room.leader.close();
  const drawn = [...new Set(space.answers('guesses.labels.jsonl').map(({ row: id }) => id))];
  const asked = new Set(PEOPLE.flatMap((name) => [...room[name].seen]));
  const right = [...asked].filter((index) => index !== second && ROWS[index].guess === truthOf(index)).length;
  expect(certificate).toMatchObject({
    draws: drawn.length,
    skips: 1,
    claims: [{ count: right, of: 30 }],
    team: { people: PEOPLE, undecided: 1 },
  });
  expect([agreement.overlaps - agreement.agreed, agreement.alpha]).toEqual([2, certificate.team.alpha]);
  expect(space.read('report.html')).toContain('When the audit ended, 1 disagreement was undecided.');
  expect(space.read('report.html')).toMatch(
    /How well the team agreed.*decided 1 disagreement.*methods section.*the team of.*alpha of 0\.\d\d/s,
  );
  expect(await space.job('verify', { journal: 'guesses.labels.jsonl', file: 'in.csv' })).toMatchObject({
    follows: true,
  });
});

test("a certificate names the team, warns if it agrees less than the target, and verifies only with the team's own figures", async () => {
  const space = jobspace({ 'in.csv': ROWS });
  const room = await team('ask', { ...TEAM, text: 'message', accuracy: 0.8, overlap: 0.5, journal: 'j.labels.jsonl' });
  const [firsts, random] = [new Set(), randomStream('careless')];
  // Many second opinions are wrong, and each is decided at once.
  const careless = (index) =>
    firsts.size === firsts.add(index).size && random() < 0.5 ? otherThan(truthOf(index)) : truthOf(index);
  for (let state = await room.leader.get('state'); !state.ending; state = await room.leader.get('state')) {
    for (const name of PEOPLE) {
      await answer(room[name], careless);
      for (const { index } of (await room.leader.get('state')).team.disputes)
        await room.leader.send({ action: 'label', index, label: truthOf(index) });
    }
  }
  const { certificate, warnings } = await room.leader.close();
  expect([certificate.verdict, certificate.team.people]).toEqual(['met', PEOPLE]);
  expect(warnings.join()).toContain("The team's members agree on only about");
  const verified = () => space.job('verify', { journal: 'j.labels.jsonl', file: 'in.csv', rule: 'rule.json' });
  expect(await verified()).toMatchObject({ follows: true });
  space.write('rule.json', space.read('rule.json').replace(/"agreed": \d+/, '"agreed": 99'));
  expect(JSON.stringify(await verified())).toContain('in 1 field: \\"team\\"');
});

test('one who answers at random stands out, and their rows go to the others once they are set aside, which can be taken back', async () => {
  jobspace({ 'in.csv': ROWS });
  const [room, random] = [await team('audit', { ...AUDIT, overlap: 0.7 }), randomStream('random member')];
  const labelOf = (name) => (name === 'cy' ? () => TOPICS[randomIndex(random, 3)] : truthOf);
  const before = (await play(room, labelOf, 180)).team;
  expect(before.members.map(({ agreement }) => agreement.standsOut)).toEqual([false, false, true]);
  const setAside = async (isOn) => (await room.leader.send({ action: 'set-aside', name: 'cy', isOn })).state.team;
  expect((await setAside(true)).undecided).toBe(0);
  expect((await setAside(false)).sentences).toEqual(before.sentences);
  await setAside(true);
  expect((await room.cy.get('state')).question).toBeUndefined();
  await play(room, labelOf);
  const { certificate } = await room.leader.close();
  const asked = new Set([...room.ann.seen, ...room.bo.seen]);
  expect([...room.cy.seen].filter((index) => !asked.has(index))).toEqual([]);
  expect(certificate.claims[0]).toMatchObject({
    count: [...asked].filter((index) => ROWS[index].guess === truthOf(index)).length,
    of: 150,
  });
  expect(certificate.team).toMatchObject({ people: ['ann', 'bo'], setAside: ['cy'], alpha: { estimate: 1 } });
});

test('a row that is left goes back, and its holder can still answer if nobody else has', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  jobspace({ 'in.csv': ROWS });
  const { ann, bo, cy } = await team('audit', { ...AUDIT, overlap: 0 });
  const [left, slow] = [(await ann.get('state')).question.index, (await cy.get('state')).question.index];
  expect(await answer(bo)).not.toBe(left);
  await bo.get('state');
  vi.setSystemTime(Date.now() + 10_000);
  await Promise.all([bo.get('state'), cy.get('state')]);
  vi.setSystemTime(Date.now() + 10_000);
  await answer(bo);
  expect(await answer(bo)).toBe(left);
  expect((await ann.get('state')).question.index).not.toBe(left);
  for (let seconds = 0; seconds < 180; seconds += 10) {
    vi.setSystemTime(Date.now() + 10_000);
    await cy.get('state');
  }
  expect(await answer(cy)).toBe(slow);
  expect((await cy.get('history')).total).toBe(1);
});

test("the leader's page counts a member's answers as the report does, and all the mistakes that it lists some of", async () => {
  jobspace({ 'in.csv': ROWS });
  const { leader, ann } = await team('audit', { ...AUDIT, budget: 44, overlap: 0 });
  await ann.send({ action: 'answer', index: (await ann.get('state')).question.index, label: null });
  for (let turn = 0; turn < 43; turn++) await answer(ann, (index) => otherThan(ROWS[index].guess));
  const { team: view, ending } = await leader.get('state');
  expect([ending.mistakes.length, ending.mistakeCount]).toEqual([40, 43]);
  expect([view.members[0], (await leader.close()).agreement.members[0]]).toMatchObject([
    { answers: 43, skips: 1 },
    { answers: 43 },
  ]);
});

test('an audit with no forecast tells its leader when the next is made, and its members nothing', async () => {
  jobspace({ 'in.csv': ROWS });
  const room = await team('audit', { ...AUDIT, budget: undefined, accuracy: 0.8, overlap: 0 });
  expect((await room.leader.get('state')).target.outlook).toContain('is made after 20 answers');
  for (let turn = 0; turn < 20; turn++)
    await answer(room.ann, (index) => (turn % 5 === 0 ? otherThan(ROWS[index].guess) : ROWS[index].guess));
  expect((await room.leader.get('state')).target.outlook).toMatch(/too unsure to show.*every 20 answers/);
  expect((await room.ann.get('state')).target).toBeUndefined();
});

describe('an audit that misses its target while a disagreement waits', () => {
  const guessOf = (index) => ROWS[index].guess;
  const against = (index) => otherThan(guessOf(index));
  async function missed() {
    jobspace({ 'in.csv': ROWS });
    const room = await team('audit', { ...AUDIT, accuracy: 0.9, overlap: 1 });
    const row = await answer(room.ann, guessOf);
    await answer(room.bo, against);
    const { ending, team: view } = await play(room, () => against);
    expect([ending.headline, view.undecided]).toEqual(['Not certified. The target is missed.', 1]);
    return { ...room, row, ending };
  }

  test.each([guessOf, against])('keeps its result when that is decided (%#)', async (labelOf) => {
    const { leader, row, ending } = await missed();
    expect(ending.details[0]).toContain('does not change this result');
    expect(ending.warnings.join()).not.toContain('bear this certificate out');
    const { state } = await leader.send({ action: 'label', index: row, label: labelOf(row) });
    expect([state.ending.headline, state.team.undecided]).toEqual([ending.headline, 0]);
    expect((await leader.close()).certificate).toMatchObject({ verdict: 'missed', attempt: 1 });
  });

  test('begins again, and says why, if an answer that counted is corrected', async () => {
    const { leader, cy } = await missed();
    const [[index], first] = [cy.seen, (await leader.get('state')).target];
    const { state } = await leader.send({ action: 'label', index, label: guessOf(index) });
    expect([state.ending, state.warnings.join()]).toEqual([undefined, expect.stringContaining('audit 2 has begun')]);
    expect(state.target.fewestLabels).toBeGreaterThan(first.fewestLabels);
  });
});

describe('after a certificate', () => {
  async function certified() {
    jobspace({ 'in.csv': ROWS });
    const room = await team('audit', { ...AUDIT, accuracy: 0.5, overlap: 0 });
    const before = await room.ann.get('state');
    expect([before.caution, (await play(room)).ending.isCertified]).toEqual([undefined, true]);
    return { ...room, row: [...room.ann.seen].find((index) => ROWS[index].guess === truthOf(index)) };
  }

  test('a member is cautioned, and the leader is told whose correction withdrew it and can undo that', async () => {
    const { leader, ann, row } = await certified();
    expect((await ann.get('state')).caution).toContain('may withdraw its result');
    const { state } = await ann.send({ action: 'label', index: row, label: otherThan(truthOf(row)) });
    await answer(ann);
    expect([state.alert, (await leader.get('state')).alert]).toEqual([
      undefined,
      { text: expect.stringContaining(`because ann corrected row ${row + 1} `), canUndo: true },
    ]);
    const restored = (await leader.send({ action: 'restore' })).state;
    expect([restored.alert, restored.ending.isCertified]).toEqual([undefined, true]);
    const { rows } = await ann.get('history');
    expect([rows.find(({ index }) => index === row).label, rows.length]).toEqual([truthOf(row), ann.seen.size]);
    expect((await leader.close()).certificate).toMatchObject({ verdict: 'met', attempt: 1 });
  });

  test('an answer for a row that was still in hand is told apart, since the report leaves it out', async () => {
    jobspace({ 'in.csv': ROWS });
    const { leader, ann, bo } = await team('audit', { ...AUDIT, accuracy: 0.5, overlap: 0 });
    const guessOf = (index) => ROWS[index].guess;
    const { fewestLabels } = (await leader.get('state')).target;
    for (let count = 1; count < fewestLabels; count++) await answer(ann, guessOf);
    const { index } = (await bo.get('state')).question;
    await answer(ann, guessOf);
    const { state } = await bo.send({ action: 'answer', index, label: guessOf(index) });
    expect([state.asked, (await leader.get('state')).team.members]).toMatchObject([
      1,
      [{ answers: fewestLabels, late: 0 }, { answers: 1, late: 1 }, { late: 0 }],
    ]);
  });

  test('the leader is offered no undo if no correction withdrew it', async () => {
    const { leader, row } = await certified();
    const { alert } = (await leader.send({ action: 'set-aside', name: 'ann', isOn: true })).state;
    expect(alert).toEqual({ text: expect.stringContaining(`row ${row + 1}`), canUndo: false });
  });
});

describe("a member's link", () => {
  test("can neither change the job nor see another's answer or a prediction", async () => {
    const space = jobspace({ 'in.csv': ROWS.map((row, at) => ({ ...row, score: at })) });
    const room = await team('ask', {
      ...TEAM,
      classes: TOPICS.slice(0, 2),
      score: 'score',
      show: ['message', 'score'],
      accuracy: 0.8,
      overlap: 1,
    });
    const row = await answer(room.ann, () => 'billing');
    const [state, before] = [await room.bo.get('state'), space.read('rule.labels.jsonl')];
    expect(state.question).toEqual({ index: row, cells: [expect.objectContaining({ column: 'message' })] });
    expect([state.team, state.target, state.suggestions, (await room.bo.get('history')).rows]).toEqual([
      undefined,
      undefined,
      [],
      [],
    ]);
    for (const change of [
      { action: 'undo' },
      { action: 'answer', index: row, label: 'new class' },
      { action: 'answer', index: row + 1, label: 'billing' },
      { action: 'label', index: row, label: 'delivery' },
      { action: 'rename', from: 'billing', to: 'money' },
      { action: 'teach', token: 'refund', label: 'billing' },
      { action: 'pause', isOn: true },
      { action: 'restore' },
      { action: 'set-aside', name: 'ann', isOn: true },
      { action: 'link', name: 'ann', isOn: false },
    ])
      expect((await room.bo.send(change)).refusal, change.action).toMatch(/^Not saved/);
    const statuses = ['preview', 'search?query=a', 'result', 'rule.json', 'report.html', 'table'].map((path) =>
      fetch(room.bo.address + path),
    );
    statuses.push(fetch(`${room.bo.address}finish`, { method: 'POST' }));
    expect(new Set((await Promise.all(statuses)).map(({ status }) => status))).toEqual(new Set([404]));
    expect([space.read('rule.labels.jsonl'), (await room.leader.send({ action: 'undo' })).refusal]).toEqual([
      before,
      'There is nothing to undo.',
    ]);
  });

  test('gets nothing if it is wrong, missing or withdrawn, also after a restart, and its secret is in no journal', async () => {
    const space = jobspace({ 'in.csv': ROWS });
    const first = await team('count', TEAM);
    await answer(first.ann);
    const { origin, hostname } = new URL(first.ann.address);
    const statusOf = async (address) => (await fetch(`${address}state`)).status;
    await first.leader.send({ action: 'link', name: 'ann', isOn: false });
    expect(
      await Promise.all(
        [`${origin}/`, `${origin}/${'x'.repeat(24)}/`, first.ann.address, first.bo.address].map(statusOf),
      ),
    ).toEqual([403, 403, 403, 200]);
    await first.leader.close();

    const leader = await served('count', { ...TEAM, people: ['ann', 'bo'] });
    expect(await Promise.all([first.ann, first.bo, first.cy].map(({ address }) => statusOf(address)))).toEqual([
      403, 200, 403,
    ]);
    const { address } = (
      await leader.send({ action: 'go-on' }).then(() => leader.send({ action: 'link', name: 'ann', isOn: true }))
    ).state.team.members[0];
    expect([await statusOf(first.ann.address), (await clientOf(address).get('history')).total]).toEqual([403, 1]);
    expect(space.read('count.labels.jsonl')).not.toContain(new URL(first.bo.address).pathname.slice(1, -1));
    expect([hostname, statSync('.count.labels.jsonl.links').mode & 0o077]).toEqual(['127.0.0.1', 0]);
  });
});

test('with a host, a link works under the name of a proxy, but not from another site', async () => {
  jobspace({ 'in.csv': ROWS });
  const statusOf = ({ address }, headers) =>
    new Promise((resolve) =>
      request(`${address}change`, { method: 'POST', headers }, (reply) => resolve(reply.resume().statusCode)).end(
        '{"version":0,"change":{"action":"undo"}}',
      ),
    );
  const proxied = { host: 'labels.example', origin: 'https://labels.example', 'sec-fetch-site': 'same-origin' };
  const [plain, hosted] = [await team('count', TEAM), await team('audit', { ...AUDIT, host: '127.0.0.1' })];
  expect([
    await statusOf(plain.ann, proxied),
    await statusOf(hosted.ann, proxied),
    await statusOf(hosted.ann, { ...proxied, 'sec-fetch-site': 'cross-site' }),
  ]).toEqual([403, 200, 403]);
  expect([exposureOf({}), exposureOf({ host: '0.0.0.0' })]).toEqual([
    [],
    [expect.stringContaining('nothing is encrypted')],
  ]);
});

test('a team matches records to a certificate', async () => {
  const { customers, accounts, pairs } = shopLists(120);
  jobspace({ 'a.csv': customers, 'b.csv': accounts });
  const room = await team('match', {
    left: 'a.csv',
    right: 'b.csv',
    id: 'id',
    out: 'out.csv',
    recall: 0.7,
    people: PEOPLE,
    overlap: 0.3,
  });
  const ticks = (_, { record, candidates }) =>
    candidates
      .filter(({ name }) =>
        pairs.some(({ left, right }) => record.name === `left ${left}` && name === `right ${right}`),
      )
      .map(({ row }) => row);
  await play(room, () => ticks);
  const { certificate, agreement } = await room.leader.close();
  expect([certificate.verdict, agreement.overlaps > 3, agreement.agreed]).toEqual(['met', true, agreement.overlaps]);
});

test.each([
  [{ web: false }, '`people` goes with `web`'],
  [{ people: ['ann'] }, 'from 2 to 200 names'],
  [{ people: ['ann', ' Ann'] }, 'twice'],
  [{ people: undefined, overlap: 0.2 }, '`overlap` goes with `people`'],
  [{ classes: undefined }, 'cannot add classes'],
  [{ askOnce: true }, 'Leave out `askOnce`'],
])('%j is refused', async (options, message) => {
  await expect(jobspace({ 'in.csv': ROWS }).job('count', { ...TEAM, web: true, ...options })).rejects.toThrow(message);
});
