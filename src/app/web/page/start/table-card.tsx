import type { JSX } from 'preact';
import { counted } from '../../../../base/wording.ts';
import type { Field, Options, TableReply, TableView, Use } from '../../start/protocol.ts';
import { Alert } from '../alert.tsx';
import { Grid } from '../grid.tsx';
import { Fields, valueWhenOn } from './fields.tsx';

const USES: Record<Use, string> = {
  text: 'Learn from its words',
  categories: 'Learn from its values',
  numbers: 'Learn from its number',
  score: 'Find a cut-off on it',
  shown: 'Only show it',
  hidden: 'Hide it',
};

export type Uses = ReadonlyMap<string, Use>;

interface PreviewProps {
  readonly table: TableView;
  readonly uses: Uses;
  onUse(name: string, use: Use): void;
}

export function TablePreview({ table, uses, onUse }: PreviewProps): JSX.Element {
  const headings = table.columns.map(({ name }) => (
    <>
      <bdi>{name}</bdi>
      <select
        aria-label={`The use of ${name}`}
        value={uses.get(name)}
        onChange={({ currentTarget }) => onUse(name, currentTarget.value as Use)}
      >
        {Object.entries(USES).map(([use, title]) => (
          <option key={use} value={use}>
            {title}
          </option>
        ))}
      </select>
    </>
  ));
  return (
    <>
      <p class="quiet">
        {counted(table.rowCount, 'row')} and {counted(table.columns.length, 'column')}. Hide any column that gives the
        answer away.
      </p>
      <Grid label="The first rows" headings={headings}>
        {table.firstRows.map((cells, row) => (
          <tr key={row}>
            {table.columns.map(({ name }, at) => (
              <td
                key={name}
                dir="auto"
                class={`${uses.get(name) === 'hidden' ? 'unused' : ''} ${cells[at].length > 30 ? 'long' : ''}`}
              >
                {cells[at]}
              </td>
            ))}
          </tr>
        ))}
      </Grid>
    </>
  );
}

interface ReadingProps {
  readonly reply: TableReply;
  readonly fields: readonly Field[];
  readonly reading: Options;
  onChange(reading: Options): void;
}

/** What went wrong in reading the file, or was assumed, with the choices that would mend it. */
export function ReadingChoices({
  reply: { fault, table, named, remedies },
  fields,
  reading,
  onChange,
}: ReadingProps): JSX.Element {
  const offers = fields.flatMap((field) => {
    const values =
      valueWhenOn(field) === undefined
        ? remedies.filter(({ name }) => name === field.name).map(({ value }) => value)
        : [valueWhenOn(field)];
    return named.includes(field.name) ? [...new Set(values)].map((value) => ({ field, value })) : [];
  });
  // An option that was set may be the cause, so it is shown beside those that the message names.
  const isAtIssue = ({ name }: Field): boolean =>
    fault !== undefined && (named.includes(name) || reading[name] !== undefined);
  return (
    <>
      <Alert text={fault} />
      {table?.notes.map((note) => (
        <p class="quiet" key={note}>
          {note}
        </p>
      ))}
      <div class="choices">
        {offers.map(({ field, value }) => (
          <button
            type="button"
            class="primary"
            key={`${field.name} ${value}`}
            onClick={() => onChange({ ...reading, [field.name]: value })}
          >
            {field.title}
            {typeof value !== 'boolean' && `: ${value}`}
          </button>
        ))}
      </div>
      <Fields fields={fields.filter(isAtIssue)} values={reading} onChange={onChange} />
      <details>
        <summary>{fault ? 'Other ways to read the file' : 'Does the table look wrong?'}</summary>
        <Fields fields={fields.filter((field) => !isAtIssue(field))} values={reading} onChange={onChange} />
      </details>
    </>
  );
}
