import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { PYTHON_OPTIONS, pythonOptions } from '../../scripts/python-options.ts';
import { Conversation } from '../../src/app/engine/conversation.ts';
import { event, request } from '../../src/app/engine/protocol.ts';
import { serve } from '../../src/app/engine/serve.ts';
import { jobspace } from '../support/jobs.ts';

test("the Python package's options are those of the engine's schemas", () => {
  expect(readFileSync(PYTHON_OPTIONS, 'utf8')).toBe(pythonOptions());
});

test.each([
  [{ text: 'message', budget: 6, concurrency: 3 }, 'result', [3, 3]],
  [{ text: 'message', budget: -1 }, 'error', []],
])('with %j, every event fits its schema', async (options, last, batches) => {
  const [rows, events] = [tickets(60), []];
  jobspace({ 'in.csv': rows });
  function send(sent) {
    events.push(event.parse(JSON.parse(JSON.stringify(sent))));
    for (const { id, index } of sent.questions ?? []) conversation.hear({ id, label: rows[index].topic });
  }
  const conversation = new Conversation(send);
  const files = { file: { path: 'in.csv', name: 'the table' } };
  await serve(request.parse({ job: 'ask', options, files, source: { name: 'f' } }), conversation, send);
  for (const { columns } of events.filter(({ questions }) => questions)) expect(columns).toContain('message');
  expect([events.at(-1).event, events.flatMap(({ questions }) => questions?.length ?? [])]).toEqual([last, batches]);
});
