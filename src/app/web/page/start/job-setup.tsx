import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { schemeFor } from '../../../../rule/label-scheme.ts';
import { type ClusterView, type Field, JOB_WORDS, type JobRequest, type PageJob } from '../../start/protocol.ts';
import { useReply } from '../requests.ts';
import { ClassStep, Clusters, ColumnChoice, type StepProps } from './class-step.tsx';
import { type Draft, firstDraft, inputsOf, optionsOf, type Setting } from './draft.ts';
import { Fields } from './fields.tsx';

const TARGETS: Record<PageJob, string> = {
  label: 'The labels must be right for at least',
  ask: 'The rule must be right for at least',
  audit: 'The column should be right for at least',
  count: 'Each share must be known to within',
  match: 'Precision and recall must each be at least',
};

const inPercent = (share: number): number => Number((100 * share).toPrecision(10));
const shareIn = (percentage: string): number | undefined =>
  percentage === '' ? undefined : Number((Number(percentage) / 100).toPrecision(10));

/** Whoever did not set the job up has only the question to go by, so it is not put away with the other options. */
const isQuestion = ({ name }: Field): boolean => name === 'question';

interface SetupProps {
  readonly setting: Setting;
  readonly fields: readonly Field[];
  /** What stands beside the button that starts the job, such as why it could not. */
  readonly status: JSX.Element;
  readonly isStarting: boolean;
  onStart(request: JobRequest): void;
}

export function JobSetup({ setting, fields, status, isStarting, onStart }: SetupProps): JSX.Element {
  const { job, earlier, reading } = setting;
  const [draft, setDraft] = useState(() => firstDraft(setting));
  const step = { draft, setting, change: (changed: Partial<Draft>) => setDraft((now) => ({ ...now, ...changed })) };
  useLayoutEffect(() => void scrollTo(0, 0), []);
  const [inputs, hasClasses] = [inputsOf(draft, setting), job !== 'audit' && job !== 'match'];
  const wantsClusters = hasClasses && inputs.text !== undefined && !earlier;
  const clusters = useReply<ClusterView[]>(wantsClusters ? 'clusters' : undefined, 0, { text: inputs.text, reading });
  const request = { job, options: optionsOf(draft, setting, clusters.reply ?? []), after: earlier?.name };
  const { accuracy, within, precision, recall, confidence } = request.options;
  const cost = useReply<string>('cost', 0, {
    job,
    options: { ...reading, accuracy, within, precision, recall, confidence },
  });
  const moreOptions = { values: draft.more, onChange: (more: Draft['more']) => step.change({ more }) };
  const { words } = schemeFor(draft.tags);
  const lacksInput =
    (job === 'ask' || (job === 'label' && draft.columnAs !== 'guess')) && Object.keys(inputs).length === 0;
  return (
    <>
      <section class="card" aria-label="The job">
        <h2>{JOB_WORDS[job].title}</h2>
        <p class="quiet">
          {JOB_WORDS[job].purpose} {earlier && `It starts from the answers in ${earlier.name}.`}
        </p>
        {job === 'audit' && (
          <div class="field-list">
            <ColumnChoice {...step} label="The column to check" />
          </div>
        )}
        <Fields fields={fields.filter(isQuestion)} {...moreOptions} />
        {job === 'match' && <ComparedColumns {...step} />}
        {hasClasses && <h3>The {words.many}</h3>}
        {hasClasses && <ClassStep {...step} />}
      </section>
      <section class="card" aria-label="The target">
        <h3>The target</h3>
        <label class="inline">
          {TARGETS[job]}{' '}
          <input
            type="number"
            step="any"
            min={0}
            max={100}
            defaultValue={inPercent(draft.target ?? 0)}
            onInput={({ currentTarget: { value } }) => step.change({ target: shareIn(value) })}
          />{' '}
          {job === 'count' ? 'points' : job === 'match' ? '%' : '% of rows'}
        </label>
        <p class={cost.fault ? 'refusal' : 'quiet'} role="status">
          {cost.fault ?? cost.reply}
        </p>
        <details open={earlier?.options.people !== undefined}>
          <summary>Answer as a team</summary>
          <div class="field-list">
            <label>
              <b>The people, with commas between</b>
              <input
                type="text"
                autocomplete="off"
                value={draft.people}
                onInput={({ currentTarget }) => step.change({ people: currentTarget.value })}
              />
              <small class="quiet">Each gets a link of their own. Name yourself too, if you will answer.</small>
            </label>
            <label>
              <b>The percentage of rows that two people answer</b>
              <input
                type="number"
                step="any"
                min={0}
                max={100}
                placeholder="10"
                onInput={({ currentTarget }) => step.change({ overlap: shareIn(currentTarget.value) })}
              />
              <small class="quiet">Those show how well the team agrees.</small>
            </label>
          </div>
        </details>
        <details>
          <summary>More options</summary>
          <Fields fields={fields.filter((field) => !isQuestion(field))} {...moreOptions} />
        </details>
      </section>
      {wantsClusters && clusters.reply?.length !== 0 && (
        <section class="card" aria-label="Groups of similar rows">
          <h3>What the rows already say</h3>
          <p class="quiet">
            {clusters.fault ??
              (clusters.reply
                ? `These are the largest groups of similar rows. Naming one starts a ${words.one}, and saves many answers. Groups may share a name.`
                : 'Looking for groups of similar rows…')}
          </p>
          <Clusters {...step} clusters={clusters.reply ?? []} />
        </section>
      )}
      <div class="choices launch">
        <button type="button" class="primary" disabled={isStarting || lacksInput} onClick={() => onStart(request)}>
          Start
        </button>
        <a class="button" href="#table">
          Back
        </a>
        {lacksInput ? <p class="refusal">No column is learned from. Go back, and choose one.</p> : status}
      </div>
    </>
  );
}

function ComparedColumns({ draft: { on }, setting, change }: StepProps): JSX.Element {
  const names = setting.table.columns.map(({ name }) => name);
  const toggle = (name: string): void => change({ on: names.filter((one) => on.includes(one) !== (one === name)) });
  return (
    <fieldset>
      <legend>The columns to compare</legend>
      <div class="choices">
        {names.map((name) => (
          <label key={name} class="tickable">
            <input type="checkbox" checked={on.includes(name)} onChange={() => toggle(name)} /> <bdi>{name}</bdi>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
