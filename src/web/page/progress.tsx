import type { JSX } from 'preact';
import { counted, wholeNumber } from '../../rule/wording.ts';
import type { PageState } from '../protocol.ts';

/** An audit's bar counts answers only. Its running score would tell whether the last one agreed with the rule. */
export function ProgressBar({ state }: { state: PageState }): JSX.Element {
  const { asked, budget, target, isAuditing, ending } = state;
  const spent =
    budget === undefined ? counted(asked, 'answer') : `${wholeNumber(asked)} of ${counted(budget, 'answer')}`;
  const stage = ending
    ? ending.isCertified
      ? 'Certified'
      : 'Done'
    : isAuditing
      ? 'Auditing'
      : target
        ? 'Learning, then an audit'
        : 'Learning';
  const audit = isAuditing && target;
  const [value, most] = ending
    ? [1, 1]
    : audit
      ? [target.drawn, Math.max(target.fewestLabels, target.drawn * 1.1)]
      : [asked, budget];
  return (
    <div class="progress">
      <span>
        <strong>{stage}</strong> · {spent}
        {audit && ` · ${target.drawn} drawn, and a flawless rule needs ${wholeNumber(target.fewestLabels)}`}
      </span>
      {most !== undefined && <progress value={value} max={most} aria-label="Progress" />}
    </div>
  );
}
