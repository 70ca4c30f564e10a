import { counted } from '../../base/wording.ts';
import type { Interview } from '../../interview/interview.ts';
import type { Host } from './host.ts';

/** A forecast is told again at so many answers, since the first one rests on few. */
const RETOLD_AT = 100;

/** Gives what to call before each question to a program. It tells of each failed audit, and of the cost if `forecasts` is set. */
export function progressNotes(interview: Interview<unknown, unknown>, host: Host, forecasts: boolean): () => void {
  let told: { readonly asked: number; readonly least: number; readonly most: number } | undefined;
  let [questions, due, wasSetBack] = [0, 0, false];
  return () => {
    if (questions++ < due) return;
    const { asked, target } = interview.progress();
    // Taking stock reads every answer, so a long run does it less often.
    due = questions + (asked > RETOLD_AT ? asked / 50 : 0);
    const { setback, advice = [], likelyMore, likelyMoreRange, outlook } = target ?? {};
    host.warn(advice);
    if (setback !== undefined && !wasSetBack) host.note(setback);
    wasSetBack = setback !== undefined;
    if (!(forecasts && likelyMore && likelyMoreRange)) return;
    const likely = asked + likelyMore;
    if (told && told.least <= likely && likely <= told.most && (asked < RETOLD_AT || told.asked >= RETOLD_AT)) return;
    told = { asked, least: asked + likelyMoreRange[0], most: asked + likelyMoreRange[1] };
    host.note(`After ${counted(asked, 'answer')}: ${outlook}`);
  };
}
