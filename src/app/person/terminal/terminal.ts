import { InputError, templateOf } from '../../../base/messages.ts';
import { classOfKey } from '../../../base/number-keys.ts';
import type { Progress, Question } from '../../../interview/interview.ts';
import type { EarlierJob, FileInterview } from '../file-interview.ts';
import { Keyboard } from './keys.ts';
import { Picker } from './picker.ts';
import { classLine, keyLines, Screen, sketchRule } from './screen.ts';

type Action = { readonly label: string | undefined } | 'undo' | 'quit';

/** Puts questions to a person until the interview ends or they quit. */
export async function askAtTerminal(fileInterview: FileInterview): Promise<void> {
  const terminal = new Terminal(fileInterview);
  try {
    await terminal.run();
  } finally {
    terminal.close();
  }
}

class Terminal {
  private readonly keyboard = new Keyboard(process.stdin);
  private readonly screen = new Screen(process.stderr);
  private classes: readonly (string | null)[] = [];
  private descriptions: Progress['descriptions'] = {};
  private ruleLines: string[] = [];
  private notice: string;
  private redraw = (): void => {};

  constructor(private readonly fileInterview: FileInterview) {
    // The questions are on a screen of their own, which hides what was printed before.
    const { interview, plan } = fileInterview;
    this.notice = [...plan.warnings.map(plan.phrase), interview.progress().target?.cost ?? ''].join(' ');
  }

  async run(): Promise<void> {
    const { interview, earlierJob } = this.fileInterview;
    if (earlierJob && !(await this.isSameJob(earlierJob))) return;
    this.fileInterview.earlierJob = undefined;
    for (let question = await interview.next(); question !== undefined; question = await interview.next()) {
      ({ keys: this.classes, descriptions: this.descriptions } = interview.progress());
      this.refreshRule();
      const action = await this.readAction(question);
      if (action === 'quit') return;
      if (action === 'undo') this.notice = (await interview.undo()) ? 'Took back the last answer.' : 'Nothing to undo.';
      else this.notice = await this.submit(question, action.label);
    }
  }

  close(): void {
    this.redraw = () => {};
    this.keyboard.close();
    this.screen.close();
  }

  private async isSameJob(job: EarlierJob): Promise<boolean> {
    this.screen.drawChoice(job);
    for (;;) {
      const { name, text, isPasted } = await this.keyboard.read();
      const key = isPasted ? '' : text.toLowerCase();
      if (name === 'quit' || ['y', 'n', 'q'].includes(key)) return key === 'y';
    }
  }

  /** The rule arrives in its own time, and never holds up the next row. */
  private refreshRule(): void {
    void this.fileInterview.preview().then((preview) => {
      const lines = preview ? sketchRule(preview) : [];
      if (lines.join() === this.ruleLines.join()) return;
      this.ruleLines = lines;
      this.redraw();
    });
  }

  private async submit(question: Question, label: string | undefined): Promise<string> {
    try {
      await this.fileInterview.interview.answer(question, label);
      return label === undefined ? 'Skipped.' : `Saved: ${label}.`;
    } catch (error) {
      if (error instanceof InputError) return `Not saved. ${this.fileInterview.plan.phrase(templateOf(error))}`;
      throw error;
    }
  }

  private async readAction(question: Question): Promise<Action> {
    for (;;) {
      this.draw(question, keyLines(this.classes, this.descriptions, this.screen.width));
      const { name, text, isPasted } = await this.keyboard.read();
      // A paste would answer rows that nobody has seen.
      const key = isPasted ? '' : text.toLowerCase();
      if (name === 'quit' || key === 'q') return 'quit';
      if (key === 'u') return 'undo';
      if (key === 's') return { label: undefined };
      const label = classOfKey(this.classes, key);
      if (label) return { label };
      const picked = key === 'n' || key === '/' ? await this.pick(question, key === 'n') : undefined;
      if (picked !== undefined) return picked;
    }
  }

  private async pick(question: Question, preferNew: boolean): Promise<Action | undefined> {
    const picker = new Picker(
      this.classes.filter((name) => name !== null),
      preferNew,
      (name) => classLine(name, this.descriptions),
    );
    for (;;) {
      this.draw(question, picker.lines());
      const key = await this.keyboard.read();
      if (key.name === 'quit') return 'quit';
      if (key.name === 'escape') return undefined;
      const label = key.isPasted && key.text === '' ? undefined : picker.press(key);
      if (label !== undefined) return { label };
    }
  }

  private draw(question: Question, controls: readonly string[]): void {
    const { fileInterview, notice } = this;
    this.redraw = () => this.draw(question, controls);
    const progress = fileInterview.interview.progress();
    const ruleLines = progress.isAuditing ? ['Audit: the predictions stay hidden until it ends.'] : this.ruleLines;
    this.screen.draw({
      question,
      shownColumns: fileInterview.columnsFor(question),
      progress,
      ruleLines,
      notice,
      controls,
    });
  }
}
