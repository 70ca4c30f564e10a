// Prints the cases, each with its Spark query, as JSON for spark_check.py.
import { exportRule } from '../../src/rule/export/export-rule.ts';
import { CASES, spelt } from './cases.ts';

const cases = CASES.map(
  ({ title, rule, columns, rows, expected, fails, abstain, table = 'data', column = 'prediction' }) => {
    // A temporary view has no schema of its own, but a global one does.
    const view = table.replace(/^shop\./, 'global_temp.');
    const query = exportRule(rule, { to: 'spark', abstain, table: view, column });
    return {
      title,
      columns,
      rows: rows.map((row) => row.map(spelt)),
      expected,
      fails: fails?.source,
      view,
      column,
      query,
    };
  },
);
process.stdout.write(JSON.stringify(cases));
