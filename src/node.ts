export { type Encoder, type OpenEncoderOptions, openEncoder } from './sources/encoders/encoder.ts';
export { type JournalFile, openJournal } from './sources/journal-file.ts';
export { type ReadRowsOptions, readRows } from './table/read-rows.ts';
export { readRule, writeRule } from './table/rule-file.ts';
