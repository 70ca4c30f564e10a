// Records as lines of a terminal, with their differences marked.

import { markedAgainst, type Stretch } from '../../../base/differences.ts';
import { clipped, printable } from '../../../base/wording.ts';
import type { MatchView, RecordView } from '../match-views.ts';
import { styled } from './screen.ts';

const LONGEST_NAME = 18;
const MOST_LINES_PER_CELL = 12;

/** East Asian characters take two places on a terminal, and combining marks none. */
const widthOf = (text: string): number =>
  [...text.replace(/\p{M}/gu, '').replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu, '..')].length;

/** Wraps some stretches into at most `most` lines, which are padded to the width. */
function wrapped(stretches: readonly Stretch[], width: number, most: number): string[] {
  const lines = [{ text: '', width: 0 }];
  for (const { text: whole, differs } of stretches) {
    const text = clipped(printable(whole), width - 1);
    let line = lines[lines.length - 1];
    if (line.width + widthOf(text) >= width) {
      if (lines.length === most) {
        lines[most - 1] = { text: `${line.text}…`, width: line.width + 1 };
        break;
      }
      line = { text: '', width: 0 };
      lines.push(line);
    }
    if (line.width === 0 && text.trim() === '') continue;
    line.text += differs ? styled(['yellow', 'underline'], text) : text;
    line.width += widthOf(text);
  }
  return lines.map((line) => line.text + ' '.repeat(Math.max(0, width - line.width)));
}

function marked({ compared }: MatchView, one: RecordView, other: RecordView | undefined, column: number): Stretch[] {
  return markedAgainst(one.cells[column], (column < compared && other?.cells[column]) || '');
}

/** Two records side by side, a column of the tables under another. Long cells are cut to fit the height. */
export function sideBySide(
  view: MatchView,
  candidate: RecordView | undefined,
  width: number,
  height: number,
): string[] {
  for (let most = MOST_LINES_PER_CELL; ; most--) {
    const lines = recordLines(view, candidate, width, most);
    if (lines.length <= height || most === 1) return lines;
  }
}

function recordLines(view: MatchView, candidate: RecordView | undefined, width: number, most: number): string[] {
  const { columns, record } = view;
  const nameWidth = Math.min(LONGEST_NAME, Math.max(...columns.map(widthOf))) + 2;
  const half = Math.max(12, Math.floor((width - nameWidth - 3) / 2));
  const row = (name: string, halves: readonly string[][]): string[] =>
    Array.from({ length: Math.max(...halves.map((lines) => lines.length)) }, (_, at) => {
      const [left, right] = halves.map((lines) => lines[at] ?? ' '.repeat(half));
      const start = styled('cyan', (at === 0 ? clipped(printable(name), nameWidth - 2) : '').padEnd(nameWidth));
      return `${start}${left}${styled('dim', '│')} ${right.trimEnd()}`;
    });
  const both = [record, candidate];
  const names = both.map((one) => wrapped([{ text: one?.name ?? '', differs: false }], half, 1));
  return [
    ...row('', names).map((line) => styled('dim', line)),
    ...columns.flatMap((name, column) =>
      both.some((one) => one?.cells[column].trim())
        ? row(
            name,
            both.map((one, side) => (one ? wrapped(marked(view, one, both[1 - side], column), half, most) : [])),
          )
        : [],
    ),
  ];
}

/** A candidate in one line. */
export function candidateLine(view: MatchView, candidate: RecordView, width: number): string {
  const plain = (text: string): Stretch => ({ text, differs: false });
  const cells = view.columns
    .slice(0, view.compared)
    .flatMap((_, column) =>
      candidate.cells[column].trim() ? [plain(' · '), ...marked(view, candidate, view.record, column)] : [],
    );
  const copies = candidate.copies > 1 ? [plain(`(${candidate.copies} copies) `)] : [];
  return wrapped([...copies, ...cells.slice(1)], width, 1)[0].trimEnd();
}
