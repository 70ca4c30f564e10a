// One expression a row, so no shuffle. It all stands inside lambdas, which Spark interprets and never inlines, so a long
// rule cannot pass the size limit of generated code. Spark turns a long IN list into a hash set.

import { code, commaList, escapeHidden, hex, KEPT_LINE_END } from './layout.ts';
import { categoryTokens, type Dialect, folded, selectAdding, type Target, textCells, wordsIn } from './sql-dialect.ts';
import { numberTokens } from './sql-numbers.ts';
import { EACH_TAG, keysByPoints, type PlannedClass, TOKEN_LEGEND, type TokenPlan } from './token-plan.ts';

export const SPARK: Dialect = {
  row: 'source',
  textType: 'STRING',
  doubleType: 'DOUBLE',
  // The cast to STRING has done so.
  exactCollation: '',
  endOfText: '\\z',
  // Spark fills in ${…} anywhere in a query before it parses, and only a string can escape that.
  name(...parts) {
    const name = parts.map((part) => `\`${part.replaceAll('`', '``')}\``).join('.');
    return name.includes('${') ? `IDENTIFIER(${SPARK.string(name)})` : name.replaceAll('\n', KEPT_LINE_END);
  },
  string: (text) => `'${escapeHidden(text.replace(/['\\]/g, '\\$&')).replaceAll('${', '$\\u007b')}'`,
  pattern: (source) => `r'${source}'`,
  escaped: (point) => `\\x{${hex(point, 1)}}`,
  matches: (text, pattern) => `${text} RLIKE ${pattern}`,
  allMatches: (text, pattern) => code`regexp_extract_all(
  ${text},
  ${pattern},
  0
)`,
  without: (text, pattern) => `regexp_replace(${text}, ${pattern}, '')`,
  array: (items) => `array(${items})`,
  isFloat: (cell) => `typeof(${cell}) IN ('float', 'double')`,
  keyedTypes: {
    float: { name: 'float', has: (cell) => `typeof(${cell}) = 'float'` },
    timestamp: { name: 'timestamp_ntz', has: (cell) => `typeof(${cell}) = 'timestamp_ntz'` },
    // Spark prints an instant with no offset, so the two hours round a change of the clocks look alike.
    instant: { name: 'timestamp', has: (cell) => `typeof(${cell}) = 'timestamp'`, isCastDirectly: true },
  },
  fail: (message) => `raise_error(${message})`,
  bind: (name, value, body) => code`
transform(
  array(${value}),
  ${name} -> ${body}
)[0]`,
  accentLoop: (accents, step) => `aggregate(array(${accents}), folded, (joined, accent) -> ${step})`,
  tokenQuery,
};

function wordTokens(plan: TokenPlan): string {
  const kinds = ['words'];
  if (plan.hasPhrases) kinds.push("transform(words, (word, place) -> concat(word, ' ', get(words, place + 1)))");
  if (plan.hasDigits)
    kinds.push("transform(filter(words, word -> word RLIKE '^[0-9]+$'), word -> '#' || length(word))");
  return code`
flatten(transform(
  transform(
    array(${textCells(SPARK, plan)}),
    cell -> CASE
      -- A short cut for ASCII.
      WHEN octet_length(cell) = length(cell) THEN regexp_extract_all(lower(cell), '[0-9a-z]+|[$]', 0)
      -- Only the case folds and accents that can matter to the rule's tokens.
      ELSE ${SPARK.bind('folded', folded(SPARK, 'cell', plan), wordsIn(SPARK, plan))}
    END
  ),
  words -> concat(${commaList(kinds)})
))`;
}

function isAmong(keys: Iterable<string>): string {
  return `token IN (${commaList(Array.from(keys, SPARK.string))})`;
}

function totalOf(owner: PlannedClass, combine: TokenPlan['combine']): string {
  const { start, tokens } = owner;
  if (tokens.length === 0) return combine !== 'strongest' ? `${start}L` : 'NULL';
  const cases = keysByPoints(owner)
    .map(([points, keys]) => `WHEN ${isAmong(keys)} THEN ${points}`)
    .join('\n');
  if (combine === 'strongest') {
    return code`
array_max(transform(found, token -> CASE
  ${cases}
END))`;
  }
  return code`
aggregate(found, ${start}L, (total, token) -> total + CASE
  ${cases}
  ELSE 0
END)`;
}

function tokenQuery(plan: TokenPlan, target: Target): string {
  const rowTokens = [
    ...(plan.text.length > 0 ? [wordTokens(plan)] : []),
    ...categoryTokens(SPARK, plan).map((token) => `array(${token})`),
    ...plan.numbers.map((number) => numberTokens(SPARK, number)),
  ];
  const found = code`
array_distinct(filter(
  concat(
    ${rowTokens.join(',\n')}
  ),
  -- ${TOKEN_LEGEND}
  token -> ${isAmong(new Set(plan.classes.flatMap(({ tokens }) => tokens.map(({ key }) => key))))}
))`;
  const entries = plan.classes.map(
    (owner, at) =>
      `named_struct('points', ${totalOf(owner, plan.combine)}, 'priority', ${-at}, 'class', ${SPARK.string(owner.name)})`,
  );
  const all = code`
array(
  -- ${plan.combine === 'each' ? EACH_TAG : 'The class with the most points wins; ties go to the first.'}
  ${entries.join(',\n')}
)`;
  const unlessClose = `CASE WHEN ranked[0].points - ranked[1].points >= ${plan.leastLead} THEN ranked[0].class END`;
  const best =
    plan.leastLead > 0 ? SPARK.bind('ranked', `sort_array(${all}, false)`, unlessClose) : `array_max(${all}).class`;
  const tags = `array_join(transform(filter(${all}, tag -> tag.points > 0), tag -> tag.class), ';')`;
  const winner = code`
CASE WHEN size(found) = 0 THEN ${target.fallback} ELSE ${plan.combine === 'each' ? tags : best} END`;
  return selectAdding(SPARK.bind('found', found, winner), target);
}
