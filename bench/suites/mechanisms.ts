// The factor by which the token learner's errors grow when a setting turns one of its mechanisms off.

import { tasksNamed } from '../data/catalogue.ts';
import { MOST_ROWS, ratioOf } from '../support/comparison.ts';
import { geometricMean } from '../support/figures.ts';
import { withSettings } from '../support/settings.ts';
import { inTurn, type Suite } from '../support/suite.ts';
import { errorsOf, type Form, trialOf, withNumberedClasses } from '../support/trials.ts';

const TEXTS = 'customer_reviews finance_news hausa_news subjectivity news_sports sms_spam snips_intents';

const MECHANISMS: readonly { name: string; change: string; tasks: string; form: Form }[] = [
  { name: 'The positions', change: 'TEACHER.positionVariance=0', tasks: TEXTS, form: 'model' },
  { name: 'The votes', change: 'VOTES.rounds=0', tasks: TEXTS, form: 'model' },
  { name: "A rule's copies of rows", change: 'RULE.mostCopies=1', tasks: 'customer_reviews hausa_news', form: 'rule' },
  {
    name: 'The Gaussian process',
    change: 'NUMBERS.kernelVariance=0',
    tasks: 'letters phoneme smokers titanic',
    form: 'model',
  },
  {
    name: 'Less weight for categories',
    change: 'NUMBERS.categoryShare=1',
    tasks: 'german_credit smokers titanic',
    form: 'model',
  },
];

export const run: Suite = async (bench) => {
  const lines = await inTurn(bench.chosen(MECHANISMS), async ({ name, change, tasks, form }) => {
    const factors = await inTurn(tasksNamed(tasks), async (task) => {
      const rows = withNumberedClasses(bench.rows(task).slice(0, MOST_ROWS));
      const protocol = { budgets: [25, 100], seeds: bench.seeds(5), forms: [form] };
      // A trial keeps its features, which a setting may change, so each side has its own.
      const errors = async (): Promise<number[]> => errorsOf(await trialOf(rows), 'given', protocol)[0];
      return ratioOf(await withSettings([change], errors), await errors());
    });
    const figures = [geometricMean(factors), Math.max(...factors)].map((factor) => factor.toFixed(2));
    return bench.shown([name, `\`${change}\``, String(factors.length), ...figures]);
  });
  return { mechanisms: [['Without', 'Change', 'Tasks', 'Errors grow by', 'At most'], ...lines] };
};
