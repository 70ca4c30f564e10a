// PostgreSQL finds a key of a jsonb constant by binary search, so each row costs little however long the rule is.

import { code, commaList, escapeHidden, HIDDEN, hex, literal } from './layout.ts';
import { categoryTokens, type Dialect, folded, selectAdding, type Target, textCells, wordsIn } from './sql-dialect.ts';
import { double, parsedNumber } from './sql-numbers.ts';
import { EACH_TAG, TOKEN_LEGEND, type TokenPlan } from './token-plan.ts';

export const POSTGRES: Dialect = {
  row: 'source',
  textType: 'text',
  doubleType: 'double precision',
  exactCollation: ' COLLATE "C"',
  endOfText: '$',
  name: (...parts) => parts.map(quotedName).join('.'),
  string: (text) => quotedString(escapeHidden(text.replaceAll('\\', '\\\\'))),
  pattern: (source) => POSTGRES.string(source),
  escaped: (point) => (point > 0xffff ? `\\U${hex(point, 8)}` : `\\u${hex(point)}`),
  matches: (text, pattern) => `${text} ~ ${pattern}`,
  allMatches: (text, pattern) => code`ARRAY(SELECT (regexp_matches(
  ${text},
  ${pattern},
  'g'
))[1])`,
  without: (text, pattern) => `regexp_replace(${text} COLLATE "C", ${pattern}, '', 'g')`,
  array: (items) => `ARRAY[${items}]`,
  isFloat: (cell) => `pg_typeof(${cell}) IN ('real', 'double precision')`,
  keyedTypes: {
    float: { name: 'real', has: (cell) => `pg_typeof(${cell}) = 'real'::regtype` },
    timestamp: { name: 'timestamp', has: (cell) => `pg_typeof(${cell}) = 'timestamp'::regtype` },
    instant: { name: 'timestamptz', has: (cell) => `pg_typeof(${cell}) = 'timestamptz'::regtype` },
  },
  fail: (message) => `CAST(${message} AS double precision)`,
  // OFFSET 0 keeps the planner from copying the value into each place that uses it.
  bind: (name, value, body) => code`
(
  SELECT ${body}
  FROM (SELECT ${value} OFFSET 0) AS bound (${name})
)`,
  accentLoop,
  tokenQuery,
};

/** E'…' reads a backslash the same under every setting of the server. */
function quotedString(escaped: string): string {
  return `${escaped.includes('\\') ? 'E' : ''}'${escaped.replaceAll("'", "''")}'`;
}

function quotedName(name: string): string {
  const plain = `"${name.replaceAll('"', '""')}"`;
  if (plain.search(HIDDEN) < 0) return plain;
  return `U&${plain.replaceAll('\\', '\\\\').replace(HIDDEN, (character) => `\\${hex(character.charCodeAt(0))}`)}`;
}

function pointsByToken({ classes }: TokenPlan): string {
  const listings = new Map<string, string[]>();
  for (const { name, tokens } of classes) {
    for (const { key, points } of tokens)
      listings.set(key, [...(listings.get(key) ?? []), `${literal(name)}: ${points}`]);
  }
  const entries = Array.from(listings, ([key, points]) => `${literal(key)}: {${points.join(', ')}}`);
  return `CAST(${quotedString(`{${commaList(entries)}}`.replaceAll('\\', '\\\\'))} AS jsonb)`;
}

function accentLoop(accents: string, step: string): string {
  return code`
(
  WITH RECURSIVE steps (joined, pending) AS (
    SELECT folded, ARRAY(
      SELECT accent FROM unnest(ARRAY[${accents}]) WITH ORDINALITY AS accents (accent, turn)
      WHERE strpos(folded, substr(accent, 2, 1)) > 0
      ORDER BY turn
    )
    UNION ALL
    SELECT ${step}, pending[2:]
    FROM steps, unnest(pending[1:1]) AS accent
  )
  SELECT joined FROM steps WHERE cardinality(pending) = 0
)`;
}

function wordTokens(plan: TokenPlan): string {
  const ofWord = ['words[place]'];
  if (plan.hasPhrases) ofWord.push("words[place] || ' ' || words[place + 1]");
  if (plan.hasDigits) ofWord.push("CASE WHEN words[place] ~ '^[0-9]+$' THEN '#' || length(words[place]) END");
  return code`
SELECT unnest(ARRAY[${commaList(ofWord)}])
FROM (
  -- Only the case folds and accents that can matter to the tokens above.
  SELECT ${POSTGRES.bind('folded', folded(POSTGRES, 'cell', plan), wordsIn(POSTGRES, plan))}
  FROM unnest(ARRAY[
    ${textCells(POSTGRES, plan)}
  ]) AS cell
  OFFSET 0
) AS texts (words), generate_subscripts(words, 1) AS place`;
}

/**
 * The server compiles each expression of a costly query, and each column that a subquery takes from outside. So the row is
 * passed whole, and one expression reads its numbers in a loop. COALESCE keeps the row from being expanded into its columns.
 */
function thresholdTokens({ numbers }: TokenPlan): string {
  const cells = numbers.map(({ column }) => `(whole).${POSTGRES.name(column)}`);
  const tests = numbers.flatMap(({ tests }, at) =>
    tests.map(
      ({ key, sign, cut }) => `(${at + 1}, '${sign}', ${double(POSTGRES, `'${cut ?? 0}'`)}, ${POSTGRES.string(key)})`,
    ),
  );
  return code`
    SELECT token
    FROM (
      SELECT place, CASE
        WHEN kind = 'real'::regtype THEN nullif(${double(POSTGRES, 'CAST(written AS real)')}, 'NaN')
        ELSE ${parsedNumber(POSTGRES, 'written')}
      END AS number
      FROM (SELECT COALESCE(${POSTGRES.row}.*) OFFSET 0) AS one_row (whole), ROWS FROM (
        json_each_text(to_json(ROW(${commaList(cells)}))),
        unnest(ARRAY[${commaList(cells.map((cell) => `pg_typeof(${cell})`))}])
      ) WITH ORDINALITY AS cells (field, written, kind, place)
      OFFSET 0
    ) AS numbers
    JOIN (VALUES ${commaList(tests)}) AS tests (place, sign, cut, token) USING (place)
    WHERE CASE sign WHEN '>=' THEN number >= cut WHEN '<' THEN number < cut ELSE number IS NULL END`;
}

function tokenQuery(plan: TokenPlan, target: Target): string {
  const rowTokens = [
    ...(plan.text.length > 0 ? [wordTokens(plan)] : []),
    ...categoryTokens(POSTGRES, plan).map((token) => `SELECT ${token}`),
    ...(plan.numbers.length > 0 ? [thresholdTokens(plan)] : []),
  ];
  const classes = plan.classes.map(({ name, start }, at) => `(${at + 1}, ${POSTGRES.string(name)}, ${start})`);
  const [combine, total] = plan.combine !== 'strongest' ? ['sum', 'start + coalesce(points, 0)'] : ['max', 'points'];
  const band = ` AND ${total} - lead(${total}) OVER (ORDER BY ${total} DESC, place) >= ${plan.leastLead}`;
  const [label, ending] =
    plan.combine === 'each'
      ? [
          `count(points) > 0 THEN coalesce(string_agg(class, ';' ORDER BY place) FILTER (WHERE ${total} > 0), '')`,
          `-- ${EACH_TAG}`,
        ]
      : [
          `count(points) OVER () > 0${plan.leastLead > 0 ? band : ''} THEN class`,
          `-- The class with the most points wins; ties go to the first.\nORDER BY ${total} DESC NULLS LAST, place\nLIMIT 1`,
        ];
  const prediction = code`
(
  SELECT CASE WHEN ${label} ELSE ${target.fallback} END
  FROM (VALUES ${commaList(classes)}) AS classes (place, class, start)
  LEFT JOIN (
    SELECT class, ${combine}(CAST(points AS integer)) AS points
    FROM (
      -- ${TOKEN_LEGEND}
      SELECT ${pointsByToken(plan)} -> token
      FROM (
        ${rowTokens.join('\nUNION ALL\n')}
      ) AS row_tokens (token)
      GROUP BY token
    ) AS found (listing), jsonb_each_text(listing) AS listings (class, points)
    GROUP BY class
  ) AS scored USING (class)
  ${ending}
)`;
  return selectAdding(prediction, target);
}
