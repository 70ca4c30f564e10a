export { type JournalFile, openJournal } from './files/journal-file.ts';
export { readRule, writeRule } from './files/rule-file.ts';
export { type JobHooks, type JobResult, runJob } from './jobs/run-job.ts';
export type { JobName, JobOptions } from './jobs/schemas.ts';
export { type Encoder, type OpenEncoderOptions, openEncoder } from './services/encoders/encoder.ts';
export { type ReadRowsOptions, readRows } from './table/read-rows.ts';
