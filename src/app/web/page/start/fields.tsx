// Controls that are made from the declarations of options.

import type { JSX } from 'preact';
import type { Field, Options } from '../../start/protocol.ts';

export const listIn = (text: string): string[] =>
  text
    .split(/[,\n]/)
    .map((item) => item.trim())
    .filter(Boolean);

/** The value that ticking a switch gives it. */
export const valueWhenOn = ({ form }: Field): boolean | undefined => ({ switch: true, 'off-switch': false })[form];

function valueIn({ form }: Field, text: string): unknown {
  return text === '' ? undefined : form === 'number' ? Number(text) : form === 'list' ? listIn(text) : text;
}

interface FieldsProps {
  readonly fields: readonly Field[];
  readonly values: Options;
  onChange(values: Options): void;
}

export function Fields({ fields, values, onChange }: FieldsProps): JSX.Element {
  return (
    <div class="field-list">
      {fields.map((field) => {
        const [{ name, title, help, form }, on] = [field, valueWhenOn(field)];
        const set = (value: unknown): void => onChange({ ...values, [name]: value });
        return on === undefined ? (
          <label key={name}>
            <b>{title}</b>
            <input
              key={String(values[name])}
              {...(form === 'number' ? { type: 'number' } : { type: 'text' })}
              step="any"
              defaultValue={String(values[name] ?? '')}
              onChange={({ currentTarget }) => set(valueIn(field, currentTarget.value))}
            />
            <small class="quiet">{help}</small>
          </label>
        ) : (
          <label key={name} class="tickable">
            <input
              type="checkbox"
              checked={values[name] === on}
              onChange={({ currentTarget }) => set(currentTarget.checked ? on : undefined)}
            />
            <b>{title}</b>
            <small class="quiet">{help}</small>
          </label>
        );
      })}
    </div>
  );
}
