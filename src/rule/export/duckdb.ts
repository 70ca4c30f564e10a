// DuckDB searches a constant list or map item by item, so a row's tokens are joined to a table of the rule's.

import { code, commaList, HIDDEN, hex, KEPT_LINE_END } from './layout.ts';
import { categoryTokens, type Dialect, folded, type Target, textCells, wordsIn } from './sql-dialect.ts';
import { numberTokens } from './sql-numbers.ts';
import { EACH_TAG, keysByPoints, TOKEN_LEGEND, type TokenPlan } from './token-plan.ts';

export const DUCKDB: Dialect = {
  row: 'cells',
  textType: 'VARCHAR',
  doubleType: 'DOUBLE',
  exactCollation: ' COLLATE "binary"',
  endOfText: '$',
  name: (...parts) => parts.map((part) => `"${part.replaceAll('"', '""').replaceAll('\n', KEPT_LINE_END)}"`).join('.'),
  string(text) {
    const plain = `'${text.replaceAll("'", "''")}'`;
    const spelt = plain.replace(HIDDEN, (character) => `', chr(${character.charCodeAt(0)}), '`);
    return spelt === plain ? plain : `concat(${spelt})`;
  },
  pattern: (source) => `'${source}'`,
  escaped: (point) => `\\x{${hex(point, 1)}}`,
  matches: (text, pattern) => `regexp_matches(${text}, ${pattern})`,
  allMatches: (text, pattern) => code`regexp_extract_all(
  ${text},
  ${pattern}
)`,
  without: (text, pattern) => `regexp_replace(${text}, ${pattern}, '', 'g')`,
  array: (items) => `[${items}]`,
  isFloat: (cell) => `typeof(${cell}) IN ('FLOAT', 'DOUBLE')`,
  keyedTypes: {
    float: { name: 'real', has: (cell) => `typeof(${cell}) = 'FLOAT'` },
    timestamp: {
      name: 'timestamp',
      has: (cell) => `typeof(${cell}) IN ('TIMESTAMP', 'TIMESTAMP_S', 'TIMESTAMP_MS', 'TIMESTAMP_NS')`,
    },
    instant: { name: 'timestamptz', has: (cell) => `typeof(${cell}) = 'TIMESTAMP WITH TIME ZONE'` },
  },
  fail: (message) => `error(${message})`,
  bind: (name, value, body) => code`
list_transform(
  [${value}],
  lambda ${name}: ${body}
)[1]`,
  accentLoop: (accents, step) => `list_reduce([folded, ${accents}], lambda joined, accent: ${step})`,
  tokenQuery,
};

function wordSteps(plan: TokenPlan, own: string): string {
  return code`
${own}texts AS (
  SELECT place, unnest([
    ${textCells(DUCKDB, plan)}
  ]) AS cell
  FROM ${own}source
),
-- Only the case folds and accents that can matter to the tokens above. For ASCII, lower() does the same faster.
${own}folded_texts AS (
  SELECT place, CASE WHEN strlen(cell) = length(cell) THEN lower(cell) ELSE ${folded(DUCKDB, 'cell', plan)} END AS folded
  FROM ${own}texts
),
${own}split_texts AS (
  SELECT place, ${wordsIn(DUCKDB, plan)} AS words
  FROM ${own}folded_texts
),
${own}word_pairs AS (SELECT place, unnest(words) AS word, unnest(words[2:]) AS next_word FROM ${own}split_texts),
`;
}

function rowTokens(plan: TokenPlan, own: string): string[] {
  const ofWord = ['word'];
  if (plan.hasPhrases) ofWord.push("word || ' ' || next_word");
  if (plan.hasDigits) ofWord.push("CASE WHEN regexp_full_match(word, '[0-9]+') THEN '#' || length(word) END");
  return [
    ...(plan.text.length > 0 ? [`SELECT place, unnest([${commaList(ofWord)}]) AS token FROM ${own}word_pairs`] : []),
    ...categoryTokens(DUCKDB, plan).map((token) => `SELECT place, ${token} AS token FROM ${own}source`),
    ...plan.numbers.map((number) => `SELECT place, unnest(${numberTokens(DUCKDB, number)}) AS token FROM ${own}source`),
  ];
}

function tokenQuery(plan: TokenPlan, { table, column, fallback }: Target): string {
  const { string } = DUCKDB;
  // Some versions take the table's name for that of a step, so the steps start with a prefix that the table lacks.
  let own = 'step_';
  while (table.toLowerCase().includes(own)) own += '_';
  const listings = plan.classes.flatMap((owner) =>
    keysByPoints(owner).map(([points, keys]) => `(${string(owner.name)}, ${points}, [${commaList(keys.map(string))}])`),
  );
  const band = `\nWHEN list_max(totals) - list_sort(totals)[-2] < ${plan.leastLead} THEN NULL`;
  const totals = plan.classes.map(({ name, start }) =>
    plan.combine !== 'strongest'
      ? `${start} + sum(CASE WHEN class = ${string(name)} THEN points ELSE 0 END)`
      : `max(CASE WHEN class = ${string(name)} THEN points END)`,
  );
  const names = `[${commaList(plan.classes.map(({ name }) => string(name)))}]`;
  const [remark, label] =
    plan.combine === 'each'
      ? [
          EACH_TAG,
          `coalesce(array_to_string(list_where(${names}, list_transform(totals, lambda total: total > 0)), ';'), '')`,
        ]
      : [
          'The class with the most points wins; ties go to the first.',
          `${names}[list_position(totals, list_max(totals))]`,
        ];
  return code`
WITH ${own}source AS MATERIALIZED (
  SELECT row_number() OVER () AS place, cells FROM (SELECT struct_pack(*COLUMNS(*)) AS cells FROM ${table})
),
-- ${TOKEN_LEGEND}
${own}rule_tokens AS (
  SELECT class, points, unnest(tokens) AS token FROM (VALUES
    ${listings.join(',\n')}
  ) AS listings (class, points, tokens)
),
${plan.text.length > 0 ? wordSteps(plan, own) : ''}${own}row_tokens AS (
  ${rowTokens(plan, own).join('\nUNION ALL\n')}
),
${own}found AS (SELECT DISTINCT place, class, token, points FROM ${own}row_tokens JOIN ${own}rule_tokens USING (token)),
${own}scored AS (
  SELECT place, [
    ${totals.join(',\n')}
  ] AS totals
  FROM ${own}found
  GROUP BY place
)
-- ${remark}
SELECT
  cells.*,
  CASE
    WHEN totals IS NULL THEN ${fallback}${plan.leastLead > 0 ? band : ''}
    ELSE ${label}
  END AS ${column}
FROM ${own}source LEFT JOIN ${own}scored USING (place)
ORDER BY place`;
}
