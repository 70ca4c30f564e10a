// Predicts for a client, with the rule kept ready between calls. It writes no table, so a few rows take no longer than their trip.

import type { Embed } from '../../api/encoding.ts';
import { InputError, locating } from '../../base/messages.ts';
import { counted } from '../../base/wording.ts';
import { batchVectors, columnsRead } from '../../io/table/batch-vectors.ts';
import { typeOfValue } from '../../io/table/cell-types.ts';
import { InputCells } from '../../io/table/input-cells.ts';
import { withJoinedColumns } from '../../io/table/joined-columns.ts';
import { openTable } from '../../io/table/open-table.ts';
import { predictingAhead } from '../../io/table/predictor-thread.ts';
import { type Batch, Notes, type Table, visitRows } from '../../io/table/table.ts';
import { cellText } from '../../rule/cells.ts';
import { abstainsByDefault, classesOf, hasTags, inputOf, schemeOf } from '../../rule/kinds.ts';
import { chancesWithLead } from '../../rule/model/chances.ts';
import { createPredictor, type Predictor } from '../../rule/predictor.ts';
import { columnRoles, type Rule } from '../../rule/rule.ts';
import { parseRule } from '../../rule/rule-json.ts';
import type { Host } from '../jobs/host.ts';
import type { Prediction } from './protocol.ts';

/** The rules that a client has sent, by the slot that it chose for each. */
const slots = new Map<number, { readonly rule: Rule; readonly predictor: Predictor }>();

function tableOf(columns: NonNullable<Prediction['columns']>): Table {
  const values = Object.values(columns);
  async function* batches(): AsyncGenerator<Batch> {
    yield {
      rows: values[0].map((_, row) => values.map((cells) => cellText(cells[row]))),
      placeOf: (row) => `row ${row + 1}`,
      typeOf: (row, position) => typeOfValue(values[position][row]),
    };
  }
  return { name: 'the table', columns: Object.keys(columns), batches: batches(), notes: new Notes() };
}

const encoded = (parts: readonly ArrayBufferView[]): string =>
  Buffer.concat(parts.map(({ buffer }) => new Uint8Array(buffer))).toString('base64');

/** Each row's place among the `classes`, or −1, as 32-bit integers. Any scores are doubles, one for each row and class. */
export async function predictions(
  { slot, text, columns, abstain, scores }: Prediction,
  path: string | undefined,
  embed: Embed | undefined,
  host: Host,
): Promise<{ classes: string[]; places: string; scores: string }> {
  if (text !== undefined) {
    slots.delete(slot);
    const rule = locating(
      () => 'the rule',
      () => parseRule(text),
    );
    slots.set(slot, { rule, predictor: createPredictor(rule) });
  }
  const { rule, predictor: own } = slots.get(slot) ?? {};
  if (rule === undefined || own === undefined) throw new InputError('The rule could not be read. Load it again.');
  if (scores && hasTags(rule))
    throw new InputError('A rule for tags gives no score for each class. Use apply, with probability.');
  const table = columns
    ? tableOf(columns)
    : withJoinedColumns(
        await openTable(path as string, columnsRead(rule), {}, () => false),
        columnRoles(inputOf(rule)).text,
      );
  const [inputs, vectorsOf] = [new InputCells(rule, table, undefined), await batchVectors(rule, table, embed)];
  const [placeOf, abstains] = [
    new Map(classesOf(rule).map((name, at) => [name, at])),
    abstain ?? abstainsByDefault(rule),
  ];
  const batches = predictingAhead(rule, own, table.batches, scores || vectorsOf ? undefined : inputs);
  const [allPlaces, allScores]: ArrayBufferView[][] = [[], []];
  let done = 0;
  for await (const { batch, predictor } of batches) {
    const [places, vectors] = [new Int32Array(batch.rows.length), await vectorsOf?.(batch)];
    const values = new Float64Array(scores ? places.length * placeOf.size : 0);
    inputs.study(batch);
    visitRows(table, batch, (_, row) => {
      const name = predictor.predict(inputs.of(batch, row), vectors?.[row]);
      if (name !== undefined && !placeOf.has(name)) placeOf.set(name, placeOf.size);
      places[row] = name === undefined || (abstains && predictor.abstains()) ? -1 : (placeOf.get(name) as number);
      if (scores && own.totals)
        values.set(
          scores === 'chances' ? chancesWithLead(own.totals, own.probability?.() ?? 0) : own.totals,
          row * placeOf.size,
        );
    });
    allPlaces.push(places);
    allScores.push(values);
    done += places.length;
    if (!columns) host.progress(`Predicting: ${counted(done, 'row')}`);
  }
  return {
    classes: [...placeOf.keys()].map(schemeOf(rule).written),
    places: encoded(allPlaces),
    scores: encoded(allScores),
  };
}
