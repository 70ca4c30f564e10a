import { describe, expect, test } from 'vitest';
import { decide } from '../../src/certify/planning/decide.ts';
import { reviewsAround } from '../../src/certify/planning/review.ts';

const UNLIMITED = { budget: Infinity, budgetLeft: Infinity, leastCost: 72, insists: false, asked: 100 };
const review = (changes = {}) => ({
  drawsNow: 120,
  questions: 0,
  gainsFromLabels: false,
  hopefulCost: () => 100,
  ...changes,
});
const learning = (changes = {}) =>
  decide({
    phase: 'learning',
    ...UNLIMITED,
    labels: 100,
    isFirstAttempt: true,
    mayAudit: true,
    reviewGap: 20,
    untilReview: 20,
    review: review(),
    ...changes,
  });
const auditing = (changes = {}) =>
  decide({
    phase: 'auditing',
    ...UNLIMITED,
    drawn: 40,
    asked: 140,
    canDraw: true,
    hasPassed: false,
    hopefulDraws: () => 50,
    restartCost: () => 300,
    readsAhead: () => false,
    ...changes,
  });

describe('while learning', () => {
  test('it audits once further questions would not pay', () => {
    expect(learning()).toEqual({ action: 'audit' });
    expect(learning({ review: review({ questions: 40 }) })).toEqual({ action: 'learn', count: 20 });
  });

  test('it does not audit before the first review, or straight after a failure', () => {
    expect(learning({ review: undefined, untilReview: 7 })).toEqual({ action: 'learn', count: 7 });
    expect(learning({ mayAudit: false }).action).toBe('learn');
  });

  test('it stops learning where the budget leaves just enough for an audit', () => {
    const unready = { budget: 400, review: review({ questions: 200 }) };
    const { count } = learning({ ...unready, budgetLeft: 300, untilReview: 300 });
    expect(300 - count).toBeGreaterThanOrEqual(120);
    expect(learning({ ...unready, budgetLeft: 300 - count })).toEqual({ action: 'audit' });
  });

  test('a budget that barely covers a flawless audit is still split between learning and that audit', () => {
    const { action, count } = learning({ budget: 90, budgetLeft: 90, labels: 0, review: undefined, untilReview: 30 });
    expect(action).toBe('learn');
    expect(90 - count).toBeGreaterThanOrEqual(72);
  });

  test('only a first attempt is made against the forecast', () => {
    const lastChance = { budget: 400, budgetLeft: 100, review: review({ drawsNow: 500 }) };
    expect(learning(lastChance).action).toBe('audit');
    expect(learning({ ...lastChance, isFirstAttempt: false }).action).toBe('learn');
  });

  test('a hopeless target is given up, unless it is too early to tell or the user insists', () => {
    const hopeless = { review: review({ drawsNow: Infinity, hopefulCost: () => Infinity }) };
    expect(learning(hopeless).action).toBe('give-up');
    expect(learning({ ...hopeless, labels: 30 }).action).toBe('learn');
    expect(learning({ ...hopeless, insists: true, budget: 900, budgetLeft: 800 }).action).toBe('learn');
  });

  test('the labels that are spent count against the allowance, but earlier answers still get one attempt', () => {
    const dear = { review: review({ hopefulCost: () => 400 }), isFirstAttempt: false };
    expect(learning({ ...dear, asked: 1500 }).action).toBe('audit');
    expect(learning({ ...dear, asked: 1700 }).action).toBe('give-up');
    expect(learning({ ...dear, asked: 1700, budget: 3000, budgetLeft: 1300 }).action).toBe('audit');
    expect(learning({ ...dear, asked: 5000, isFirstAttempt: true }).action).toBe('audit');
  });

  test('a sequence waits for a better rule, but no longer for a huge budget than for a modest one', () => {
    const firstAudit = (budget) => {
      const actionAt = (labels) =>
        learning({ labels, budget, budgetLeft: budget - labels, review: review({ gainsFromLabels: true }) }).action;
      return [...Array(1000).keys()].find((labels) => actionAt(labels) === 'audit');
    };
    expect(firstAudit(500)).toBeGreaterThan(50);
    expect(firstAudit(1e6)).toBe(firstAudit(500));
  });
});

describe('while auditing', () => {
  test('it judges only at a check, and draws no further than the next', () => {
    const lost = { hopefulDraws: () => Infinity };
    expect(auditing({ ...lost, drawn: 33 })).toEqual({ action: 'draw', count: 7 });
    expect(auditing(lost)).toEqual({ action: 'abandon' });
  });

  test('it starts again only if that is cheaper than going on', () => {
    expect(auditing({ hopefulDraws: () => 290 }).action).toBe('draw');
    expect(auditing({ hopefulDraws: () => 310 }).action).toBe('abandon');
  });

  test('a spent budget pauses an attempt, so that a larger one can go on with it', () => {
    expect(auditing({ budget: 140, budgetLeft: 0, hopefulDraws: () => Infinity })).toEqual({ action: 'stop' });
  });

  test('a pass is never abandoned, and the search for a better one ends early unless more is asked for', () => {
    const late = { hasPassed: true, asked: 600, budget: 5000, budgetLeft: 4400 };
    expect(auditing({ hasPassed: true, hopefulDraws: () => Infinity })).toEqual({ action: 'stop' });
    expect(auditing(late)).toEqual({ action: 'stop' });
    expect(auditing({ ...late, insists: true, searchesOn: true }).action).toBe('draw');
  });
});

test('every count of answers lies between two reviews, which are the same from wherever they are sought', () => {
  for (let answers = 30; answers < 3000; answers++) {
    const [last, next] = reviewsAround(answers, 30);
    expect(last).toBeLessThanOrEqual(answers);
    expect(next).toBeGreaterThan(answers);
    expect(reviewsAround(last, 30)).toEqual([last, next]);
  }
});
