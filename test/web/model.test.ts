// Random changes from two tabs, with restarts, held against a model that only keeps a copy of each earlier state.

import { existsSync, rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { randomIndex, randomStream } from '../../src/base/math/random.ts';
import { QuestionLoop } from '../../src/interview/question-loop.ts';
import { runJob } from '../../src/node.ts';
import { jobspace } from '../support/jobs.ts';
import { served } from '../support/served.ts';

const NAMES = ['ant', 'bee', 'cat', 'dog', 'eel'];
const DECLARED = ['cat', 'ant'];
const WORDS = ['refund', 'parcel', 'password'];
const BANNED = ['my', 'the', 'order'];

/** A class is a number, so that it stays itself under any name. */
class Model {
  now = { names: { 0: DECLARED[0], 1: DECLARED[1] }, answers: {}, pins: {}, bans: {} };
  past = [];
  future = [];
  made = 2;

  /** A class lasts while it is declared or has an answer. */
  get classes() {
    const { names, answers } = this.now;
    return Object.keys(names).filter((id) => id < 2 || Object.values(answers).includes(id));
  }

  idOf(name) {
    return this.classes.find((id) => this.now.names[id] === name);
  }

  apply({ action, index, label, from, to, token, points }) {
    if (action === 'undo' || action === 'redo') {
      const [source, other] = action === 'undo' ? [this.past, this.future] : [this.future, this.past];
      other.push(this.now);
      this.now = source.pop();
      return;
    }
    const next = structuredClone(this.now);
    const id = label && (this.idOf(label) ?? String(this.made++));
    if (id) next.names[id] = label;
    if (index !== undefined) next.answers[index] = id;
    next.answered = action === 'answer' ? index : undefined;
    if (action === 'pin') next.pins[token] = [id, points];
    if (action === 'ban') next.bans[token] = true;
    if (action === 'forget') delete next.bans[token];
    if (action === 'unpin') delete next.pins[token];
    if (action === 'rename') {
      const [own, other] = [this.idOf(from), this.idOf(to)];
      if (other === undefined) next.names[own] = to;
      else this.merge(next, own, other);
    }
    this.past.push(this.now);
    [this.now, this.future] = [next, []];
  }

  merge(state, own, other) {
    delete state.names[own];
    for (const row in state.answers) if (state.answers[row] === own) state.answers[row] = other;
    for (const pin of Object.values(state.pins)) if (pin[0] === own) pin[0] = other;
  }

  get view() {
    const { names, answers, pins, bans } = this.now;
    return {
      bans: Object.keys(bans).sort(),
      classes: this.classes.map((id) => names[id]).sort(),
      answers: Object.fromEntries(Object.entries(answers).map(([row, id]) => [row, names[id] ?? null])),
      pins: Object.fromEntries(Object.entries(pins).map(([token, [id, points]]) => [token, [names[id], points]])),
    };
  }
}

/** The labels that a journal's file holds, read without the product's own replay. */
function labelsIn(records) {
  const steps = [];
  for (const record of records) {
    if (record.type === 'answer' || record.type === 'rename') steps.push(record);
    if (record.type === 'undo')
      steps.splice(
        steps.findLastIndex(({ row }) => row === record.row),
        1,
      );
    if (record.type === 'undo-rename')
      steps.splice(
        steps.findLastIndex(({ type }) => type === 'rename'),
        1,
      );
  }
  const labels = new Map();
  for (const { row, label, from, to } of steps) {
    if (row) labels.set(row, label);
    else for (const [other, name] of labels) if (from.includes(name)) labels.set(other, to);
  }
  return [...labels.values()].map(String).sort();
}

function randomChange(random, model, { question }) {
  const pick = (items) => items[randomIndex(random, items.length)];
  const { classes, answers, pins } = model.view;
  const [from, row] = [pick(classes), pick(Object.keys(answers))];
  const to = pick(NAMES.filter((name) => name !== from));
  // The model has no classes that only a pin keeps alive, and no declared class that lives on in an undeclared one.
  const pinnable = model.classes.filter((id) => id < 2).map((id) => model.now.names[id]);
  const isModelled = model.idOf(from) >= 2 || (model.idOf(to) ?? 0) < 2;
  const hasLabel = Object.values(answers).some(Boolean);
  return pick(
    [
      ...[pick(NAMES), pick(classes), pick(classes), null].map((label) => ({
        action: 'answer',
        index: question.index,
        label,
      })),
      row && { action: 'label', index: Number(row), label: pick(classes) },
      isModelled && { action: 'rename', from, to },
      isModelled && { action: 'rename', from, to },
      hasLabel && { action: 'pin', token: pick(WORDS), label: pick(pinnable), points: 1 + randomIndex(random, 9) },
      Object.keys(pins).length > 0 && { action: 'unpin', token: pick(Object.keys(pins)) },
      { action: pick(['ban', 'ban', 'forget']), token: pick(BANNED) },
      ...['undo', 'undo', 'undo', 'redo', 'redo'].map((action) => ({ action })),
    ].filter(Boolean),
  );
}

async function playAgainstModel(seed) {
  const space = jobspace({ 'in.csv': tickets(70) });
  const [random, model, keys] = [randomStream(seed, 'page model'), new Model(), new Map()];
  const options = { file: 'in.csv', text: 'message' };
  let server = await served('ask', { ...options, classes: DECLARED }, runJob);
  let tabs = [await server.get('state'), await server.get('state')];

  for (let step = 0; step < 100; step++) {
    if (random() < 0.1) {
      // A killed server leaves the rule as it was last saved.
      const saved = existsSync('rule.json') && space.read('rule.json');
      const isKilled = (await server.close()) && random() < 0.5;
      if (isKilled && saved) space.write('rule.json', saved);
      else if (isKilled) rmSync('rule.json', { force: true });
      server = await served(
        'ask',
        random() < 0.5 && space.records().length > 0 ? options : { ...options, classes: DECLARED },
        runJob,
      );
      tabs = [await server.get('state'), await server.get('state')];
      model.future = [];
    } else {
      const tab = Number(random() < 0.15);
      const change = randomChange(random, model, tabs[tab]);
      const isStale = tabs[tab].version < tabs[1 - tab].version && ['answer', 'undo', 'redo'].includes(change.action);
      const isEmpty = { undo: model.past, redo: model.future }[change.action]?.length === 0;
      const [open, { answered }] = [(await server.get('state')).question.index, model.now];
      const { state, refusal } = await server.send(change, tabs[tab].version);
      expect(refusal !== undefined, `step ${step}: ${JSON.stringify(change)}: ${refusal}`).toBe(isStale || isEmpty);
      // The row on the screen changes only by being answered, or to the one whose answer was taken back.
      const due = { undo: answered ?? open, answer: undefined, redo: undefined };
      const row = refusal || !(change.action in due) ? open : due[change.action];
      if (row !== undefined) expect(state.question.index, `step ${step}: the row after ${change.action}`).toBe(row);
      if (!refusal) model.apply(change);
      tabs[tab] = state;
    }

    const [state, { rows }, expected] = [await server.get('state'), await server.get('history'), model.view];
    const shown = {
      bans: state.hints.map(({ token }) => token.text).sort(),
      classes: state.classes.toSorted(),
      answers: Object.fromEntries(rows.map(({ index, label }) => [index, label])),
      pins: Object.fromEntries(state.pins.map(({ token, label, points }) => [token.text, [label, points]])),
    };
    expect(shown, `step ${step}`).toEqual(expected);
    expect([state.asked, state.canRedo]).toEqual([rows.length, model.future.length > 0]);
    expect(labelsIn(space.records())).toEqual(Object.values(expected.answers).map(String).sort());
    for (const id of model.classes) {
      const key = state.keys.indexOf(model.now.names[id]);
      expect(key, `step ${step}: the key of ${model.now.names[id]}`).toBe(keys.get(id) ?? key);
      keys.set(id, key);
    }
    const { classes = [] } = existsSync('rule.json') ? JSON.parse(space.read('rule.json')) : {};
    const saved = classes.flatMap(({ name, tokens }) =>
      tokens.filter(({ pinned }) => pinned).map(({ text, points }) => [text, [name, points]]),
    );
    expect(Object.fromEntries(saved), `step ${step}`).toEqual(expected.pins);
    expect(existsSync('rule.edited.json'), `step ${step}`).toBe(false);
  }
}

const SEEDS = [1, 2, 3, 4];

test.each(SEEDS)(
  'with seed %i, the journal, the saved rule and the page agree with the model at each step',
  playAgainstModel,
);

const FAULTS = {
  'an undo leaves the learner to choose the next row': [
    QuestionLoop.prototype,
    'undo',
    (real) =>
      async function () {
        const isUndone = await real.call(this);
        this.open = [];
        return isUndone;
      },
  ],
  'an undo takes back an answer before a later edit': [
    QuestionLoop.prototype,
    'editTokens',
    (real) =>
      function (edits, isUndo) {
        return isUndo ? this.undo() : real.call(this, edits);
      },
  ],
  'a renaming is not taken back': [QuestionLoop.prototype, 'undoRename', () => async () => {}],
};

test.each(Object.keys(FAULTS))('the model finds the planted fault that %s', async (fault) => {
  const [prototype, name, faulty] = FAULTS[fault];
  const planted = faulty(prototype[name]);
  const spy = vi.spyOn(prototype, name).mockImplementation(planted);
  onTestFinished(() => spy.mockRestore());
  const playAll = async () => {
    for (const seed of SEEDS) await playAgainstModel(seed);
  };
  await expect(playAll()).rejects.toThrow(/^step \d+/);
});
