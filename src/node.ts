export { type JobHooks, type JobResult, runJob } from './app/jobs/run-job.ts';
export type { JobName, JobOptions } from './app/jobs/schemas.ts';
export { type JournalFile, openJournal } from './io/files/journal-file.ts';
export { readRule, writeRule } from './io/files/rule-file.ts';
export { type Encoder, type OpenEncoderOptions, openEncoder } from './io/services/encoders/encoder.ts';
export { type ReadRowsOptions, readRows } from './io/table/read-rows.ts';
