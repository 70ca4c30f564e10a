import { MISSING_SCORES, PADDING } from '../cells.ts';
import { bandEdges, floatEdges } from '../cutoff/band.ts';
import type { CutoffRule, TokenRule } from '../rule.ts';
import { code, commaList, hex, literal, wrapped } from './layout.ts';
import { FLOAT_EDGE, SCORE_PADDING, SCORE_PATTERN } from './score-text.ts';
import {
  EACH_TAG,
  type PlannedClass,
  type PlannedNumber,
  planTokens,
  TOKEN_LEGEND,
  type TokenPlan,
  wordPattern,
} from './token-plan.ts';

const IMPORTS =
  'import json\nimport re\nimport unicodedata\nfrom datetime import datetime, timezone\nfrom decimal import Decimal';

const CELL_TEXT = code`
def _cell(row, column):
    """A column may differ from its name in the rule by case and spacing."""
    def key(name):
        return " ".join(unicodedata.normalize("NFC", str(name)).replace("\ufeff", "").lower().split())

    try:
        return row[column]
    except LookupError:
        names = [name for name in row.keys() if key(name) == key(column)]
        if len(names) != 1:
            raise
        return row[names[0]]


def _cell_text(cell):
    """A cell as fewlabel spells it, which for a number or a time is as JavaScript does."""
    nanoseconds = getattr(cell, "nanosecond", 0)
    if type(cell).__module__ == "numpy":
        if cell.dtype == "datetime64[ns]":
            nanoseconds, cell = cell.astype("int64") % 1000, cell.astype("datetime64[us]")
        cell = cell.tolist()
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(cell, datetime):
        time = cell.astimezone(timezone.utc) if cell.tzinfo else cell
        fraction = re.sub(r"(000){1,2}$", "", f"{time.microsecond:06}{nanoseconds:03}")
        return f"{time.isoformat()[:19]}.{fraction}Z"
    if isinstance(cell, (bool, list, dict)):
        return json.dumps(cell, ensure_ascii=False, separators=(",", ":"))
    if not isinstance(cell, float):
        return str(cell)
    if cell != cell:
        return ""
    if cell == 0:
        return "0"
    if 1e-6 <= abs(cell) < 1e21:
        return re.sub(r"\.0$", "", format(Decimal(repr(cell)), "f"))
    return repr(cell).replace("e-0", "e-").replace("inf", "Infinity")`;

const READ_SCORE = code`
_SPACES = "${SCORE_PADDING.map((point) => `\\u${hex(point)}`).join('')}"


def _read_score(cell):
    text = cell.strip(_SPACES).lower()
    if text in (${list(MISSING_SCORES.map(literal))}):
        return None
    if re.fullmatch(r"${SCORE_PATTERN}", text):
        return float(text)
    raise ValueError(f"The score {cell!r} is not a number in plain form, such as -1234.5.")`;

export function pythonModule(rule: CutoffRule | TokenRule, abstain: boolean): string {
  const body = rule.kind === 'cutoff' ? cutoffCode(rule, abstain) : tokenCode(planTokens(rule, abstain));
  return `${IMPORTS}\n\n${body}\n\n\n${CELL_TEXT}`;
}

function list(items: readonly string[]): string {
  return commaList(items, '    ');
}

/** A whole number would be read as an exact integer, and not as the nearest double. */
function float(number: number): string {
  return /[.e]/.test(String(number)) ? String(number) : `${number}.0`;
}

function numberCode({ column, tests }: PlannedNumber): string {
  const lines = tests.map(({ key, sign, cut }) => {
    const test = cut === undefined ? 'number is None' : `number is not None and number ${sign} ${float(cut)}`;
    return `\nif ${test}:\n    tokens.add(${literal(key)})`;
  });
  return `number = _read_score(_cell_text(_cell(row, ${literal(column)})))${lines.join('')}\n`;
}

function cutoffCode(rule: CutoffRule, abstain: boolean): string {
  const { column, cutoff, above, below } = rule;
  const [low, high] = bandEdges(rule);
  const orInBand = abstain && low < high ? ` or ${float(low)} < score < ${float(high)}` : '';
  const edges = floatEdges(rule).map(
    ([stored, edge]) => `\nif score == ${float(stored)}:  # ${FLOAT_EDGE}\n    score = ${float(edge)}`,
  );
  return code`
CUTOFF = ${float(cutoff)}


def predict(row):
    """The class of a row, which maps column names to cells; None if it has no score."""
    score = _read_score(_cell_text(_cell(row, ${literal(column)})))${edges.join('')}
    if score is None${orInBand}:
        return None
    return ${literal(above)} if score >= CUTOFF else ${literal(below)}


${READ_SCORE}`;
}

function classCode({ name, start, tokens }: PlannedClass): string {
  return `(${literal(name)}, ${start}, {${list(tokens.map(({ key, points }) => `${literal(key)}: ${points}`))}}),`;
}

function longString(pieces: readonly string[]): string {
  return wrapped(pieces, '').map(literal).join('\n') || '""';
}

function tokenCode(plan: TokenPlan): string {
  const [summary, total] =
    plan.combine === 'strongest'
      ? ['Each class has the points of its strongest token', 'max(points, default=float("-inf"))']
      : ['Each class adds the points of its tokens to its start', 'start + sum(points)'];
  const [remark, label] =
    plan.combine === 'each'
      ? [EACH_TAG, '";".join(name for name in totals if totals[name] > 0)']
      : [`${summary}. The most wins; ties go to the first.`, 'max(totals, key=totals.get)'];
  const pattern = wordPattern((point) => (point > 0xffff ? `\\U${hex(point, 8)}` : `\\u${hex(point)}`));
  const band = `second, most = sorted(totals.values())[-2:]\nif most - second < ${plan.leastLead}:\n    return None\n`;
  const patternLines = wrapped(pattern, '').map((line) => `r"${line}"`);
  return code`
# Each class: its name, its start, and the points of its tokens.
# ${TOKEN_LEGEND}
CLASSES = [
    ${plan.classes.map(classCode).join('\n')}
]
TEXT_COLUMNS = [${list(plan.text.map(literal))}]
CATEGORY_PREFIXES = {${list(plan.categories.map(({ column, prefix }) => `${literal(column)}: ${literal(prefix)}`))}}


def predict(row):
    """The class of a row, which maps column names to cells."""
    found = _tokens_of(row)
    covered = False
    totals = {}
    # ${remark}
    for name, start, tokens in CLASSES:
        points = [tokens[token] for token in found if token in tokens]
        totals[name] = ${total}
        covered = covered or bool(points)
    ${plan.leastLead > 0 ? band : ''}return ${label} if covered else ${plan.fallback === undefined ? 'None' : literal(plan.fallback)}


def _tokens_of(row):
    tokens = set()
    for column in TEXT_COLUMNS:
        words = _words_of(_cell_text(_cell(row, column)))
        tokens.update(words)
        tokens.update(f"{first} {second}" for first, second in zip(words, words[1:]))
        tokens.update(f"#{len(word)}" for word in words if word.isascii() and word.isdigit())
    for column, prefix in CATEGORY_PREFIXES.items():
        value = _cell_text(_cell(row, column)).strip(${literal(PADDING)})
        if value in ("True", "TRUE", "False", "FALSE"):
            value = value.lower()
        tokens.add(prefix + re.sub(r"\A(-?[0-9]+)\.0+\Z", r"\1", value))
    ${plan.numbers.map(numberCode).join('')}return tokens
${plan.numbers.length > 0 ? `\n\n${READ_SCORE}\n` : ''}

# Only the case folds and accents that can matter to the tokens above.
_FOLDS = str.maketrans(
    ${longString(plan.foldFrom)},
    ${longString(plan.foldTo)},
)
# A letter, a mark, and the character that they make.
_ACCENTS = [${list(plan.accents.map(literal))}]
_WORD = re.compile(
    ${patternLines.join('\n')}
)


def _words_of(text):
    text = text.translate(_FOLDS)
    for letter, mark, composed in _ACCENTS:
        text = text.replace(letter + mark, composed)
    return _WORD.findall(text)`;
}
