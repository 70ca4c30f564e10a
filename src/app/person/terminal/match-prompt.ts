import { counted, printable } from '../../../base/wording.ts';
import type { MatchView, MatchViews, RecordView } from '../match-views.ts';
import type { Key } from './keys.ts';
import { candidateLine, sideBySide } from './match-lines.ts';
import { type Action, type Console, letterOf, type Prompt, usualAction } from './prompt.ts';
import { styled } from './screen.ts';

const USUAL_KEYS = '[s] skip   [u] undo   [q] save and quit';
const FEWEST_LISTED = 3;

/** Asks whether two records are the same, or which of a record's candidates are. */
export function matchPrompt(views: MatchViews): Prompt {
  return async ({ index }, console) => {
    const view = views.view(index);
    const ticked = await (view.isPair ? askPair(view, console) : new Review(views, view, console).run());
    if (!Array.isArray(ticked)) return ticked;
    const label = views.lists.labelFor(index, ticked);
    return { label, saved: views.summaryOf(index, label).label };
  };
}

async function askPair(view: MatchView, console: Console): Promise<number[] | Action> {
  const [candidate] = view.candidates;
  for (;;) {
    const lines = [
      styled('bold', 'Are these the same?'),
      '',
      ...sideBySide(view, candidate, console.width, console.room - 3),
    ];
    console.draw({ place: 'a pair', lines, controls: [`[y] same   [n] different   ${USUAL_KEYS}`] });
    const key = await console.read();
    const action = usualAction(key) ?? { y: [candidate.row], 1: [candidate.row], n: [], 2: [] }[letterOf(key)];
    if (action) return action;
  }
}

/** A list to tick. It only grows, so nothing moves under the person's hands. */
class Review {
  private candidates: readonly RecordView[];
  private readonly ticked = new Set<number>();
  private at = 0;
  private remark = '';

  constructor(
    private readonly views: MatchViews,
    private readonly view: MatchView,
    private readonly console: Console,
  ) {
    this.candidates = view.candidates;
  }

  async run(): Promise<number[] | Action> {
    for (;;) {
      const save = this.ticked.size > 0 ? `save ${counted(this.ticked.size, 'match', 'matches')}` : 'none is the same';
      this.draw([
        `[Space] tick   [Enter] ${save}   [↑↓] move   [a] tick all above`,
        `[m] more   [/] search   ${USUAL_KEYS}`,
      ]);
      const key = await this.console.read();
      const action = usualAction(key) ?? (letterOf(key) === '/' ? await this.search() : this.press(key));
      if (action) return action;
    }
  }

  private press(key: Key): number[] | undefined {
    const [{ candidates, ticked, at }, letter] = [this, letterOf(key)];
    if (!key.isPasted && (key.name === 'return' || key.name === 'enter')) return [...ticked];
    const step = { down: 1, up: -1, pagedown: 10, pageup: -10 }[key.name ?? ''] ?? 0;
    this.at = Math.max(0, Math.min(candidates.length - 1, at + step));
    if (letter === ' ' && candidates[at] && !ticked.delete(candidates[at].row)) ticked.add(candidates[at].row);
    if (letter === 'a') for (const { row } of candidates.slice(0, at + 1)) ticked.add(row);
    const atLeast = letter === 'm' ? candidates.length + 1 : 0;
    if ([' ', 'a', 'm'].includes(letter))
      this.add(this.views.view(this.view.index, { ticked: [...ticked], atLeast }).candidates, 'more');
    return undefined;
  }

  private add(found: readonly RecordView[], what: string): void {
    const fresh = found.filter(({ row }) => !this.candidates.some((listed) => listed.row === row));
    this.candidates = [...this.candidates, ...fresh];
    this.remark = fresh.length > 0 ? `Listed ${fresh.length} ${what} at the end.` : '';
  }

  private async search(): Promise<'quit' | undefined> {
    for (let query = ''; ; ) {
      this.draw([`Words to find: ${printable(query)}▏`, 'Enter search   Esc back']);
      const { name, text, isPasted } = await this.console.read();
      if (name === 'quit' || name === 'escape') return name === 'quit' ? name : undefined;
      if ((name === 'return' || name === 'enter') && !isPasted && query.trim() !== '') {
        const found = this.views.view(this.view.index, { query }).candidates;
        this.add(found, 'found');
        if (found.length === 0) this.remark = 'No record has those words.';
        else this.at = this.candidates.findIndex(({ row }) => row === found[0].row);
        return undefined;
      }
      query = name === 'backspace' ? [...query].slice(0, -1).join('') : query + text;
    }
  }

  private draw(controls: readonly string[]): void {
    const { view, candidates, at, console } = this;
    const spare = console.room - controls.length - 2;
    const records = sideBySide(view, candidates[at], console.width, spare / 2);
    const room = Math.max(FEWEST_LISTED, spare - records.length);
    const first = Math.max(0, Math.min(at - Math.floor(room / 2), candidates.length - room));
    const listed = candidates.slice(first, first + room).map((candidate, place) => {
      const start = `${first + place === at ? '›' : ' '} [${this.ticked.has(candidate.row) ? 'x' : ' '}] `;
      return start + candidateLine(view, candidate, console.width - start.length - 1);
    });
    const place = `Candidate ${Math.min(at + 1, candidates.length)} of ${candidates.length}. ${this.remark}`;
    const lines = [
      styled('bold', 'Tick every candidate that is the same as the record.'),
      ...listed,
      styled('dim', place),
      ...records,
    ];
    console.draw({ place: 'a review', lines, controls });
  }
}
