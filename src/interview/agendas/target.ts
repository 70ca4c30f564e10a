import type { Attempt } from '../../audit/attempt.ts';
import type { AttemptRegister, Terms } from '../../audit/attempt-register.ts';
import { fileSubject } from '../../audit/subject.ts';
import type { Dataset } from '../../dataset/dataset.ts';
import type { AnswerLog, Entry } from '../../journal/answer-log.ts';
import type { ClassNames } from '../../journal/class-names.ts';
import type { Evidence } from '../../learner/learner.ts';
import type { Aim, Certificate } from '../../rule/certificate.ts';
import type { Token } from '../../rule/rule.ts';
import type { Pin } from '../../rule/tokens/edits.ts';
import type { RowRequest } from './agenda.ts';
import { LearnAgenda, type LearnPlan } from './learn.ts';

export interface TargetPlan extends LearnPlan {
  readonly targets: readonly Aim[];
  readonly confidence: number;
  readonly source: string;
  /** Certify only the rows outside a band of close calls, and find the narrowest. */
  readonly abstain?: boolean;
}

/** What the agendas that learn and audit by turns have in common: one budget, one learner and one account of δ. */
export abstract class TargetAgenda<Plan extends TargetPlan = TargetPlan> {
  protected readonly learning: LearnAgenda;
  protected readonly register: AttemptRegister;
  private isOver = false;

  constructor(
    protected readonly dataset: Dataset,
    protected readonly log: AnswerLog,
    protected readonly plan: Plan,
    private readonly command: 'ask' | 'label',
  ) {
    const sought = plan.targets.find((aim) => aim.class !== undefined)?.class;
    this.learning = new LearnAgenda(dataset, log, { ...plan, sought });
    this.register = this.learning.register;
  }

  get asked(): number {
    return this.learning.asked;
  }

  get budget(): number | undefined {
    return this.learning.budget;
  }

  get withdrawn(): Certificate[] {
    return this.learning.withdrawn;
  }

  get evidence(): Evidence {
    return this.learning.evidence;
  }

  get takesHints(): boolean {
    return this.learning.takesHints;
  }

  get fixedClasses(): string[] {
    return this.learning.fixedClasses;
  }

  get labelsKnown(): number {
    return this.learning.labelsKnown;
  }

  get classNames(): ClassNames {
    return this.learning.classNames;
  }

  get isAuditing(): boolean {
    return this.running !== undefined && !this.isOver;
  }

  catchUp(): Promise<void> {
    return this.learning.catchUp();
  }

  async requests(count: number): Promise<RowRequest[]> {
    const requests = await this.nextRequests(count);
    this.isOver = requests.length === 0;
    return requests;
  }

  setPin(token: Token, pin: Omit<Pin, 'token'> | undefined): void {
    this.learning.setPin(token, pin);
  }

  checkLabel(label: string): void {
    this.learning.checkLabel(label);
  }

  mayUndo(entry: Entry): boolean {
    return this.learning.mayUndo(entry);
  }

  protected abstract nextRequests(count: number): Promise<RowRequest[]>;

  protected get terms(): Terms {
    const { targets, confidence, source, abstain = false } = this.plan;
    const aims = targets.map((aim) =>
      aim.class === undefined ? aim : { ...aim, class: this.classNames.nameOf(aim.class) },
    );
    return {
      aims,
      confidence,
      abstain,
      ...fileSubject(this.dataset, source),
      ...(this.command === 'label' && { isTable: true }),
    };
  }

  protected get positive(): string | undefined {
    return this.terms.aims.find((aim) => aim.class !== undefined)?.class;
  }

  protected get latest(): Attempt | undefined {
    return this.register.current(this.terms, ({ by }) => by === this.command);
  }

  /** The attempt that has passed or may yet. */
  protected get running(): Attempt | undefined {
    const { latest } = this;
    return latest && !latest.state.isAbandoned && latest.isAlive ? latest : undefined;
  }
}
