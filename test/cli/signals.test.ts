import { expect, test, vi } from 'vitest';
import { tickets } from '../../examples/tables.mjs';
import { workspace } from '../support/workspace.ts';

test.each(['SIGINT', 'SIGTERM'])(
  '%s ends a run whose source never answers, and its answers are kept',
  async (signal) => {
    const { start, answers, json } = workspace({ 'in.csv': tickets(200) });
    const source = 'if [ "$(grep -c \'"answer"\' rule.labels.jsonl)" -ge 3 ]; then sleep 600; fi; echo login';
    const { child, ended } = start(['ask', 'in.csv', '--text', 'message', '--timeout', '600', '--answers-cmd', source]);
    await vi.waitFor(() => expect(answers()).toHaveLength(3), { timeout: 60_000 });
    child.kill(signal);
    await ended;
    expect(answers()).toHaveLength(3);
    expect(json('ask in.csv --text message --answers-from topic --budget 6').labelsUsed).toBe(6);
  },
);
