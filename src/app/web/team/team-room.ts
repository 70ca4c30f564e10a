// A team at work on one job: its members' pages, their links, and what the starter sees of them.

import type { Hono } from 'hono';
import { confusionSentence } from '../../../api/describe-agreement.ts';
import { InputError } from '../../../base/messages.ts';
import { printable, quoted } from '../../../base/wording.ts';
import { agreementOf } from '../../../data/team/agreement.ts';
import type { Loan, Team } from '../../../interview/team.ts';
import { teamSentences } from '../../../rule/describe-certificate.ts';
import type { FileInterview } from '../../person/file-interview.ts';
import type { PageState, RowView, TeamChange, TeamView } from '../protocol.ts';
import { newSecret, type Site } from '../site.ts';
import type { Links } from './links.ts';
import { MemberPage } from './member-page.ts';

const DISPUTES_LISTED = 20;

/** One pause may follow another, so the rows in hand last for this many times the longest. */
const AHEAD = { margin: 2, most: 10 };

/** What a member may know of the job. */
type Terms = Pick<PageState, 'classes' | 'keys' | 'descriptions' | 'tags' | 'asking' | 'product' | 'inputs'>;

/** The starter's page, which has the job's one queue and saves its result. */
export interface Starter {
  inTurn<Value>(work: () => Promise<Value>): Promise<Value>;
  /** Why no answer can be taken now, if none can. */
  readonly closure: string | undefined;
  readonly isOver: boolean;
  terms(): Terms;
  /** Makes a member's change, and catches up with it. */
  catchUpWith<Value>(change: () => Promise<Value>): Promise<Value>;
}

export class TeamRoom {
  terms!: Terms;
  private starter!: Starter;
  private longestPause = 0;
  private readonly pages: readonly MemberPage[];
  private readonly addresses = new Map<string, string>();

  constructor(
    readonly team: Team,
    private readonly fileInterview: FileInterview,
    private readonly links: Links,
    readonly site: Site,
  ) {
    this.pages = team.setup.people.map((name) => new MemberPage(name, this, fileInterview));
  }

  /** Serves the members' pages. */
  open(starter: Starter): void {
    [this.starter, this.terms] = [starter, starter.terms()];
    for (const page of this.pages) this.mount(page);
  }

  async close(): Promise<void> {
    this.links.isInUse = false;
    await this.links.save();
  }

  /** Serves something else at the members' links. */
  replacePages(app: Hono): void {
    for (const secret of this.links.members.values()) if (secret) this.site.mount(secret, app);
  }

  /** A line for each member, with their link. */
  get invitations(): string[] {
    return this.pages.map(
      ({ name }) => `  ${printable(name)}: ${this.addresses.get(name) ?? 'the link was withdrawn'}`,
    );
  }

  /** Call it after a change of the starter's. */
  reconsider(): void {
    this.team.reconsider();
    this.terms = this.starter.terms();
  }

  inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    return this.starter.inTurn(work);
  }

  async change<Value>(make: () => Promise<Value>): Promise<Value> {
    if (this.starter.closure) throw new InputError(this.starter.closure);
    return this.starter.catchUpWith(make);
  }

  /** Says whether no question is left. */
  async advance(): Promise<boolean> {
    const start = Date.now();
    const isOver = await this.team.advance();
    this.longestPause = Math.max(this.longestPause, Date.now() - start);
    return isOver;
  }

  /**
   * On a large table, choosing questions holds up every reply for seconds. So a member's page has as many rows in hand as
   * they would answer meanwhile, at their `pace` in milliseconds.
   */
  async lend(name: string, pace: number): Promise<readonly Loan[]> {
    await this.recallLeftRows();
    if (this.team.isSoldOut && !this.team.holdsRow(name) && !this.starter.closure)
      await this.starter.catchUpWith(async () => {});
    const ahead = Math.min(AHEAD.most, Math.floor((AHEAD.margin * this.longestPause) / pace));
    return this.starter.closure ? [] : this.team.lend(name, ahead);
  }

  async recallLeftRows(): Promise<void> {
    const left = this.pages.filter(({ hasLeftRow }) => hasLeftRow);
    if (left.length === 0 || this.starter.closure || this.starter.isOver) return;
    await this.starter.catchUpWith(async () => {
      for (const { name } of left) this.team.lapse(name);
    });
  }

  /** It is the same for every row and every result, so it gives no prediction away. */
  get caution(): string | undefined {
    return this.starter.isOver && this.fileInterview.plan.mayAudit
      ? 'The job has ended, so changing an answer now may withdraw its result. Do so only if the answer is wrong.'
      : undefined;
  }

  whyWaiting(name: string): string {
    if (this.starter.closure) return this.starter.closure;
    if (this.team.opinions.setAside.has(name)) return 'There are no more rows for you in this job.';
    return this.starter.isOver
      ? 'The job has all the answers that it needs. Thank you.'
      : 'The last rows are with the others. If more are needed, they will come up here.';
  }

  async make({ action, name, isOn }: TeamChange): Promise<void> {
    const [page, { links }] = [this.pages.find((one) => one.name === name), this];
    if (action === 'set-aside' && (page || this.team.opinions.givenBy(name).length > 0))
      return this.team.setAside(name, isOn);
    if (page === undefined) throw new InputError(`The team has nobody called ${quoted(name)}.`);
    this.site.unmount(links.members.get(name) ?? '');
    this.addresses.delete(name);
    this.team.lapse(name);
    links.members.set(name, isOn ? newSecret() : null);
    await links.save();
    this.mount(page);
  }

  /** `view` shows a row as the starter may see it. */
  view(view: (index: number) => RowView): TeamView {
    const [{ team, pages }, { log, matches }] = [this, this.fileInterview.plan];
    const [agreement, { disputes, opinions }] = [agreementOf(log.ratingsOf(team.source)), team];
    const names = new Set([...team.setup.people, ...(agreement?.people ?? []), ...opinions.setAside]);
    return {
      members: Array.from(names, (name) => ({
        name,
        ...team.countsOf(name),
        agreement: agreement?.members.find((one) => one.name === name),
        address: this.addresses.get(name),
        isInvited: team.setup.people.includes(name),
        isPresent: pages.some((page) => page.name === name && page.isPresent),
        isSetAside: opinions.setAside.has(name),
      })),
      sentences: agreement
        ? [...teamSentences(agreement), (matches ? undefined : confusionSentence(agreement)) ?? []].flat()
        : [],
      undecided: disputes.length,
      disputes: disputes.slice(0, DISPUTES_LISTED).map((index) => ({
        ...view(index),
        opinions: Array.from(opinions.ratingOf(index), ([name, label]) => ({
          name,
          label,
          gist: matches?.summaryOf(index, label).label ?? label,
        })),
      })),
    };
  }

  private mount(page: MemberPage): void {
    const secret = this.links.members.get(page.name);
    if (secret) this.addresses.set(page.name, this.site.mount(secret, page.app));
  }
}
