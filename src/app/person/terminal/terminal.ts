import { InputError, templateOf } from '../../../base/messages.ts';
import type { Question } from '../../../interview/interview.ts';
import { JournalTaken } from '../../../io/files/journal-file.ts';
import type { EarlierJob, FileInterview } from '../file-interview.ts';
import { classPrompt } from './class-prompt.ts';
import { type Key, Keyboard } from './keys.ts';
import { matchPrompt } from './match-prompt.ts';
import { type Action, type Console, letterOf } from './prompt.ts';
import { type Body, Screen, type Surroundings, sketchRule } from './screen.ts';
import { tagPrompt } from './tag-prompt.ts';

/** Puts questions to a person until the interview ends or they quit. */
export async function askAtTerminal(fileInterview: FileInterview): Promise<void> {
  const terminal = new Terminal(fileInterview);
  try {
    await terminal.run();
  } finally {
    terminal.close();
  }
}

class Terminal implements Console {
  private readonly keyboard = new Keyboard(process.stdin);
  private readonly screen = new Screen(process.stderr);
  private ruleLines: string[] = [];
  private notice: string;
  private redraw = (): void => {};

  constructor(private readonly fileInterview: FileInterview) {
    // The questions are on a screen of their own, which hides what was printed before.
    const { interview, plan } = fileInterview;
    this.notice = [...plan.warnings.map(plan.phrase), interview.progress().target?.cost ?? ''].join(' ');
  }

  get width(): number {
    return this.screen.width;
  }

  get room(): number {
    return this.screen.roomBeside(this.surroundings());
  }

  async run(): Promise<void> {
    const { interview, earlierJob, plan } = this.fileInterview;
    if (earlierJob && !(await this.isSameJob(earlierJob))) return;
    this.fileInterview.earlierJob = undefined;
    const prompt = plan.matches
      ? matchPrompt(plan.matches)
      : (interview.progress().tags ? tagPrompt : classPrompt)(this.fileInterview);
    for (let question = await interview.next(); question !== undefined; question = await interview.next()) {
      this.refreshRule();
      const action = await prompt(question, this);
      if (action === 'quit') return;
      if (action === 'undo') this.notice = (await interview.undo()) ? 'Took back the last answer.' : 'Nothing to undo.';
      else this.notice = await this.submit(question, action);
    }
  }

  read(): Promise<Key> {
    return this.keyboard.read();
  }

  draw(body: Body): void {
    this.redraw = () => this.draw(body);
    this.screen.draw(body, this.surroundings());
  }

  close(): void {
    this.redraw = () => {};
    this.keyboard.close();
    this.screen.close();
  }

  private surroundings(): Surroundings {
    const progress = this.fileInterview.interview.progress();
    const ruleLines = progress.isAuditing ? ['Audit: the predictions stay hidden until it ends.'] : this.ruleLines;
    return { progress, ruleLines, notice: this.notice };
  }

  private async isSameJob(job: EarlierJob): Promise<boolean> {
    this.screen.drawChoice(job);
    for (;;) {
      const key = await this.read();
      if (key.name === 'quit' || ['y', 'n', 'q'].includes(letterOf(key))) return letterOf(key) === 'y';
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

  private async submit(question: Question, { label, saved = label }: Exclude<Action, string>): Promise<string> {
    try {
      await this.fileInterview.interview.answer(question, label);
      return saved === undefined ? 'Skipped.' : `Saved: ${saved}.`;
    } catch (error) {
      if (error instanceof InputError && !(error instanceof JournalTaken))
        return `Not saved. ${this.fileInterview.plan.phrase(templateOf(error))}`;
      throw error;
    }
  }
}
