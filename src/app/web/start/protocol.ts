// What the first screen and its server say to each other.

export const PAGE_JOBS = ['label', 'ask', 'audit', 'count', 'match'] as const;
export type PageJob = (typeof PAGE_JOBS)[number];

export const JOB_WORDS: Record<PageJob, { readonly title: string; readonly purpose: string }> = {
  label: { title: 'Label every row', purpose: 'Answer for a few rows, and get the whole table labelled.' },
  ask: { title: 'Get a rule for future rows', purpose: 'Get a short rule that you can read, and run as SQL.' },
  audit: { title: 'Check a column of labels', purpose: 'Find out how right a column of labels is.' },
  count: { title: 'Count the classes', purpose: "Estimate each class's share of the table, with a range." },
  match: { title: 'Find duplicates', purpose: 'Group the rows that stand for the same thing.' },
};

/** Options by their names in the jobs' schemas, which check them. */
export type Options = Readonly<Record<string, unknown>>;

export interface JobRequest {
  readonly job: PageJob;
  readonly options: Options;
  /** The name of an earlier job, whose answers this one shares. */
  readonly after?: string;
}

/** A control that is made from an option's declaration. */
export interface Field {
  readonly name: string;
  readonly title: string;
  readonly form: string;
  readonly help: string;
}

/** An option, with a value for it, that a message offers as a remedy. */
export interface Remedy {
  readonly name: string;
  readonly value: unknown;
}

export type Use = 'text' | 'categories' | 'numbers' | 'score' | 'shown' | 'hidden';

export interface ColumnView {
  readonly name: string;
  readonly use: Use;
  readonly isKey: boolean;
  /** Whether it is named as labels or guesses are. */
  readonly isLikeLabels: boolean;
  readonly hasBlanks: boolean;
  /** Its values, the commonest first, if they are few enough to be classes. */
  readonly values?: readonly string[];
}

export interface TableView {
  readonly rowCount: number;
  readonly columns: readonly ColumnView[];
  readonly firstRows: readonly (readonly string[])[];
  readonly notes: readonly string[];
}

export interface TableReply {
  readonly table?: TableView;
  readonly fault?: string;
  /** The options that the fault or the notes name, and the values that they offer for some. */
  readonly named: readonly string[];
  readonly remedies: readonly Remedy[];
}

export interface ClusterView {
  readonly share: number;
  readonly words: readonly string[];
  readonly texts: readonly string[];
}

export interface EarlierJobView extends JobRequest {
  readonly name: string;
  readonly started: string;
  readonly answers: number;
  /** The headline of its result. It is absent while questions are left. */
  readonly headline?: string;
}

export interface Overview {
  readonly file: string;
  /** How the table was last read. */
  readonly reading: Options;
  readonly readingFields: readonly Field[];
  /** For each job, the options that have no control of their own. */
  readonly moreFields: Readonly<Record<string, readonly Field[]>>;
  readonly jobs: readonly EarlierJobView[];
  /** The open jobs whose teams have reached a result. Opening another job closes them. */
  readonly endedTeams: readonly string[];
}
