import { expect, test } from 'vitest';
import { workspace } from '../support/workspace.ts';

test('reproduce agrees with the formulas, and its report needs no other file', () => {
  const { json, read } = workspace();
  expect(json('reproduce --report report.html').agrees).toBe(true);
  expect(read('report.html').match(/<svg/g)).toHaveLength(6);
  expect(read('report.html')).not.toMatch(/src=|href=|<script|NaN/);
});
