import type { JSX } from 'preact';
import { counted, wholeNumber } from '../../../base/wording.ts';
import type { TargetProgress } from '../../../interview/agenda.ts';
import type { Ending, PageState } from '../protocol.ts';

const STAGES = { unsaved: 'Not saved', certified: 'Certified', short: 'Not certified', done: 'Done' };

/** All that colours or names an ending follows from this. */
export function standingOf({ saved, isCertified, isShort }: Ending): keyof typeof STAGES {
  return saved === undefined ? 'unsaved' : isCertified ? 'certified' : isShort ? 'short' : 'done';
}

/** An audit's forecast moves only now and then, or it would tell whether the last answer agreed with the rule. */
export function ProgressBar({ state }: { state: PageState }): JSX.Element {
  const { asked, budget, target, isAuditing, ending } = state;
  const spent =
    budget === undefined ? counted(asked, 'answer') : `${wholeNumber(asked)} of ${counted(budget, 'answer')}`;
  const stage = state.member
    ? 'Answering'
    : ending
      ? STAGES[standingOf(ending)]
      : isAuditing
        ? target?.shares
          ? 'Counting'
          : 'Auditing'
        : target
          ? `Learning, then ${state.product === 'findings' ? 'a count' : 'an audit'}`
          : 'Learning';
  const audit = isAuditing && target;
  const toGo = target?.mostMore ?? target?.likelyMore;
  // With no end in sight, the bar has no value.
  const [value, most] = ending
    ? [1, 1]
    : audit
      ? [toGo === undefined ? undefined : target.drawn, target.drawn + (toGo ?? 1)]
      : [asked, budget];
  return (
    <div class={`progress ${ending ? standingOf(ending) : ''}`}>
      <span>
        <strong>{stage}</strong> · {spent}
        {audit && target.mostMore ? ` · up to ${wholeNumber(target.mostMore)} to go` : ''}
      </span>
      {most !== undefined && <progress value={value} max={most} aria-label="Progress" />}
    </div>
  );
}

export function TargetCard({ target, isAuditing }: { target: TargetProgress; isAuditing: boolean }): JSX.Element {
  const { cost, outlook, likelyMoreRange, shares } = target;
  // With no forecast, the least cost is all that is known.
  const ahead = new Set(isAuditing && !likelyMoreRange && !shares ? [cost, outlook ?? cost] : [outlook ?? cost]);
  return (
    <dl class="card target">
      <dt class="column">Earned so far</dt>
      <dd>{target.ifStopped}</dd>
      <dt class="column">What more would buy</dt>
      <dd>{[...ahead].join(' ')}</dd>
      {isAuditing && !shares && (
        <>
          <dt class="column">The score so far</dt>
          <dd>
            It is hidden until the audit ends, since it could sway the answers. The audit ends as soon as it can tell.
          </dd>
        </>
      )}
    </dl>
  );
}
