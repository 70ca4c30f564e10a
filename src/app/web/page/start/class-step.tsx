import type { JSX } from 'preact';
import { schemeFor } from '../../../../rule/label-scheme.ts';
import type { ClusterView } from '../../start/protocol.ts';
import { colourOf } from '../actions.ts';
import { classColumns, classesOf, type Draft, type Setting } from './draft.ts';

export interface StepProps {
  readonly draft: Draft;
  readonly setting: Setting;
  change(fields: Partial<Draft>): void;
}

const CLASSES_SHOWN = 30;

const COLUMN_USES = {
  '': 'Only take the names',
  label: 'Trust its labels, and learn from them',
  guess: 'Take its labels for guesses, which may be wrong',
};

export function ColumnChoice({ draft, setting, change, label }: StepProps & { label: string }): JSX.Element {
  const [columns, isNeeded] = [classColumns(setting.table), setting.job === 'audit'];
  function choose(place: number): void {
    const column = columns[isNeeded ? place : place - 1];
    change({ column: column?.name, columnAs: isNeeded ? 'guess' : column?.hasBlanks ? 'label' : undefined });
  }
  return (
    <label>
      <b>{label}</b>
      <select onChange={({ currentTarget }) => choose(currentTarget.selectedIndex)}>
        {!isNeeded && <option>No column</option>}
        {columns.map(({ name }) => (
          <option key={name} selected={name === draft.column}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
}

export function ClassStep(props: StepProps): JSX.Element {
  const { draft, setting, change } = props;
  const classes = classesOf(draft, setting);
  return (
    <>
      <div class="field-list">
        <label>
          <b>Type them, with commas between</b>
          <input
            type="text"
            placeholder="billing, delivery, login"
            autocomplete="off"
            value={draft.typed}
            onInput={({ currentTarget }) => change({ typed: currentTarget.value })}
          />
        </label>
        {classColumns(setting.table).length > 0 && <ColumnChoice {...props} label="Or take them from a column" />}
        {draft.column !== undefined && (
          <label>
            <b>What that column holds</b>
            <select
              value={draft.columnAs ?? ''}
              onChange={({ currentTarget }) =>
                change({ columnAs: (currentTarget.value || undefined) as Draft['columnAs'] })
              }
            >
              {Object.entries(COLUMN_USES).map(([use, title]) => (
                <option key={use} value={use}>
                  {title}
                </option>
              ))}
            </select>
          </label>
        )}
      </div>
      <label class="tickable">
        <input
          type="checkbox"
          checked={draft.tags === true}
          onChange={({ currentTarget }) => change({ tags: currentTarget.checked || undefined })}
        />{' '}
        A row can have several of them, or none
      </label>
      <p class="tokens">
        {classes.slice(0, CLASSES_SHOWN).map((name) => (
          <bdi key={name} class={`chip ${colourOf(classes, name)}`}>
            {name}
          </bdi>
        ))}
        <span class="quiet">
          {classes.length > CLASSES_SHOWN && `and ${classes.length - CLASSES_SHOWN} more. `}You can also add{' '}
          {schemeFor(draft.tags).words.many} as you meet them.
        </span>
      </p>
    </>
  );
}

export function Clusters({
  clusters,
  draft,
  setting,
  change,
}: StepProps & { clusters: readonly ClusterView[] }): JSX.Element {
  const [classes, { one }] = [classesOf(draft, setting), schemeFor(draft.tags).words];
  const name = (at: number, text: string): void =>
    change({ names: clusters.map((_, other) => (other === at ? text : (draft.names[other] ?? ''))) });
  return (
    <>
      <datalist id="class-names">
        {classes.map((one) => (
          <option key={one} value={one} />
        ))}
      </datalist>
      <ul class="clusters">
        {clusters.map(({ share, words, texts }, at) => (
          <li key={words[0]} class={colourOf(classes, draft.names[at]?.trim())}>
            <p dir="auto">
              <b>{words.join(', ')}</b> <span class="quiet">{Math.max(1, Math.round(100 * share))}% of the rows</span>
            </p>
            {texts.map((text, place) => (
              <p key={place} class="quiet example" dir="auto">
                {text}
              </p>
            ))}
            <input
              type="text"
              list="class-names"
              autocomplete="off"
              placeholder={`Name its ${one}`}
              aria-label={`The ${one} of the group with ${words.join(', ')}`}
              value={draft.names[at] ?? ''}
              onInput={({ currentTarget }) => name(at, currentTarget.value)}
            />
          </li>
        ))}
      </ul>
    </>
  );
}
