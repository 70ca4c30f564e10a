// What one member's link can see and do: their own row, and their own answers.

import type { Hono } from 'hono';
import { InputError, templateOf } from '../../../base/messages.ts';
import { quoted } from '../../../base/wording.ts';
import type { Opinion } from '../../../data/team/opinions.ts';
import type { Loan } from '../../../interview/team.ts';
import type { FileInterview } from '../../person/file-interview.ts';
import type { Listing, MatchView } from '../../person/match-views.ts';
import { labelOf } from '../changes.ts';
import { answeringRoutes } from '../job-routes.ts';
import type { Asked, Change, Changed, PageState } from '../protocol.ts';
import { RowViews } from '../row-views.ts';
import type { TeamRoom } from './team-room.ts';

/** In milliseconds. A row goes back if its holder's page has fallen silent, or has been left open and alone. */
const LAPSE = { silence: 15_000, holding: 180_000 };

/** The milliseconds that someone is taken to need for a row, until they have answered some. */
const FIRST_PACE = 1000;

export class MemberPage {
  readonly app: Hono;
  readonly rows: RowViews;
  readonly phrase: (message: string) => string;
  /** Goes up at each change of theirs, and each new row. It starts from the time, so that it also goes up across a restart. */
  private version = Date.now();
  /** Their rows, as they were first shown. */
  private shown = new Map<Loan, Asked>();
  private readonly openedAt = { time: 0, answers: 0 };
  private lentAt = 0;
  private seenAt = 0;
  private undone: Opinion[] = [];

  constructor(
    readonly name: string,
    private readonly room: TeamRoom,
    private readonly fileInterview: FileInterview,
  ) {
    const { plan } = fileInterview;
    const own = (): { index: number; label: string | undefined }[] => {
      const latest = new Map(
        room.team.opinions.givenBy(name).map((opinion) => [opinion.row, plan.log.labelOf(opinion)]),
      );
      return Array.from(latest, ([index, label]) => ({ index, label })).filter(({ index }) =>
        plan.log.isInTable(index),
      );
    };
    // Any of their rows may come to count in an audit, and nothing may mark out those that do.
    this.rows = new RowViews(fileInterview, () => (plan.mayAudit ? 'audit' : ''), own);
    this.phrase = plan.phrase;
    this.app = answeringRoutes(this);
  }

  get isPresent(): boolean {
    return Date.now() - this.seenAt < LAPSE.silence;
  }

  get hasLeftRow(): boolean {
    return this.room.team.holdsRow(this.name) && (!this.isPresent || Date.now() - this.lentAt > LAPSE.holding);
  }

  state(): Promise<PageState> {
    return this.room.inTurn(() => this.currentState());
  }

  change(change: Change, version: number): Promise<Changed> {
    return this.room.inTurn(async () => {
      // An answer names its row, which is checked against the loan. An undo depends on what the tab last saw.
      if (['undo', 'redo'].includes(change.action) && version !== this.version)
        return { state: await this.currentState(), refusal: 'Another tab moved on, so that was not saved.' };
      const outcome = await this.room
        .change(() => this.make(change))
        .then(
          (remark) => ({ remark }),
          (error) => ({ refusal: `Not saved. ${this.phrase(templateOf(error))}` }),
        );
      this.version++;
      return { state: await this.currentState(), ...outcome };
    });
  }

  candidates(index: number, listing: Listing): MatchView {
    return this.rows.candidates(index, listing, this.askedAbout(index)?.question.index);
  }

  private askedAbout(index: number): Asked | undefined {
    return [...this.shown.values()].find(({ question }) => question.index === index);
  }

  private async make(change: Change): Promise<string | undefined> {
    const [{ name, undone, fileInterview }, { team }] = [this, this.room];
    const { log } = fileInterview.plan;
    if (change.action === 'undo')
      return `Took back your answer for ${log.nameOf(undone[undone.push(await team.undo(name)) - 1].row)}.`;
    if (change.action === 'redo') {
      const opinion = undone.pop();
      if (opinion === undefined) throw new InputError('There is nothing to redo.');
      await team[opinion.record.reason === 'correction' ? 'correct' : 'answer'](
        name,
        opinion.row,
        log.labelOf(opinion),
      );
      return `Put back your answer for ${log.nameOf(opinion.row)}.`;
    }
    if (change.action !== 'answer' && change.action !== 'label')
      throw new InputError('Only whoever started the job can do that.');
    const label = labelOf(fileInterview, change);
    if (fileInterview.plan.matches) this.checkList(change.index);
    else if (
      label &&
      !fileInterview.plan.log.scheme.partsOf(label).every((one) => this.room.terms.classes.includes(one))
    )
      throw new InputError(
        `${quoted(label)} is not one of the ${fileInterview.plan.log.scheme.words.many}. Only whoever started the job can add one.`,
      );
    await team[change.action === 'answer' ? 'answer' : 'correct'](name, change.index, label);
    this.undone = [];
    return undefined;
  }

  /** An answer speaks for the whole list, to which the others' answers may have added since it was shown. */
  private checkList(index: number): void {
    const asked = this.askedAbout(index);
    const [shown, now] = [asked?.match, asked && this.fileInterview.plan.matches?.view(index)];
    if (!asked || !shown || !now) return;
    const fresh = now.candidates.filter(({ row }) => !shown.candidates.some((one) => one.row === row));
    if (fresh.length === 0) return;
    asked.match = { ...shown, candidates: [...shown.candidates, ...fresh] };
    throw new InputError('The list has grown at its end. Look at that, and save again.');
  }

  private async currentState(): Promise<PageState> {
    const { room, name, fileInterview } = this;
    const asked = this.rows.answers().length;
    if (!this.isPresent) {
      room.team.resume(name);
      Object.assign(this.openedAt, { time: Date.now(), answers: asked });
    }
    this.seenAt = Date.now();
    const pace = (Date.now() - this.openedAt.time + FIRST_PACE) / (1 + Math.max(0, asked - this.openedAt.answers));
    const [loans, [before]] = [await room.lend(name, pace), this.shown.keys()];
    const viewOf = ({ row }: Loan): Asked => ({
      question: this.rows.view(row),
      match: fileInterview.plan.matches?.view(row),
    });
    this.shown = new Map(loans.map((loan) => [loan, this.shown.get(loan) ?? viewOf(loan)]));
    if (loans[0] !== before) [this.lentAt, this.version] = [Date.now(), this.version + 1];
    const [first, ...upcoming] = this.shown.values();
    return {
      ...room.terms,
      version: this.version,
      member: { name, upcoming, waiting: first ? undefined : room.whyWaiting(name) },
      caution: room.caution,
      ...first,
      asked,
      labelsKnown: asked,
      budget: undefined,
      canRedo: this.undone.length > 0,
      isAuditing: false,
      isPaused: false,
      isLearning: false,
      canTeach: false,
      hasRule: false,
      suggestions: [],
      warnings: [],
      hints: [],
      pins: [],
    };
  }
}
