// Writes rule.schema.json from the schema that checks rules. A test fails while the two differ.
import { writeFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { ruleSchema } from '../src/rule/schema.ts';

const schema = { title: 'fewlabel rule', ...z.toJSONSchema(ruleSchema, { io: 'input' }) };
writeFileSync(new URL('../rule.schema.json', import.meta.url), `${JSON.stringify(schema, null, 2)}\n`);
