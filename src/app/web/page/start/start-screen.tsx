import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { counted, listed } from '../../../../base/wording.ts';
import {
  type EarlierJobView,
  JOB_WORDS,
  type Options,
  type Overview,
  PAGE_JOBS,
  type TableReply,
  type TableView,
  type Use,
} from '../../start/protocol.ts';
import { Alert } from '../alert.tsx';
import { call, faultOf, useReply } from '../requests.ts';
import { classColumns } from './draft.ts';
import { JobSetup } from './job-setup.tsx';
import { ReadingChoices, TablePreview } from './table-card.tsx';

const PROGRESS_MS = 400;

/** The chosen job is kept in the address, so that the browser's Back button works. */
function useAddress(): URLSearchParams {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    addEventListener('hashchange', () => setHash(location.hash));
    // A page that the browser kept for its Back button would list the jobs as they were.
    addEventListener('pageshow', ({ persisted }) => persisted && location.reload());
  }, []);
  return new URLSearchParams(hash.slice(1));
}

/** What the server is doing, while the page waits for it. */
function Waiting({ what }: { what: string }): JSX.Element {
  const [ticks, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((count) => count + 1), PROGRESS_MS);
    return () => clearInterval(timer);
  }, []);
  const { reply } = useReply<string>(ticks > 0 ? 'progress' : undefined, ticks);
  return (
    <p class="quiet" role="status">
      {reply || what}
    </p>
  );
}

export function StartScreen(): JSX.Element {
  const { reply: overview, fault } = useReply<Overview>('overview', 0);
  return (
    <>
      <header>
        <h1>
          fewlabel <bdi class="file-name">{overview?.file}</bdi>
        </h1>
      </header>
      <main class="start">
        <Alert text={fault} look="banner" />
        {overview?.endedTeams.map((name) => (
          <p class="warning" key={name}>
            Starting or opening another job closes <bdi>{name}</bdi> to its team, until you open it again. A job that
            starts from its answers keeps their links, and any other has new ones.
          </p>
        ))}
        {overview && <Chooser overview={overview} />}
      </main>
    </>
  );
}

function Chooser({ overview }: { overview: Overview }): JSX.Element {
  const address = useAddress();
  const [reading, setReading] = useState<Options>(overview.reading);
  const [chosenUses, setUses] = useState(new Map<string, Use>());
  const [entering, setEntering] = useState<{ fault?: string }>();
  const { reply, fault, isStale } = useReply<TableReply>('table', 0, reading);
  const table = isStale ? undefined : reply?.table;
  const uses = new Map(table?.columns.map(({ name, use }) => [name, chosenUses.get(name) ?? use]));
  const job = PAGE_JOBS.find((one) => one === address.get('job'));
  const isStarting = entering !== undefined && entering.fault === undefined;
  useEffect(() => setEntering(undefined), [job]);

  function enter(path: string, body: unknown): void {
    setEntering({});
    call<string>(path, body).then(
      (page) => location.assign(page),
      (error) => setEntering({ fault: faultOf(error) }),
    );
  }
  const status = isStarting ? (
    <Waiting what="Choosing the first question…" />
  ) : (
    <p class="fault" role="alert">
      {entering?.fault}
    </p>
  );

  if (job && table) {
    const setting = {
      job,
      table,
      uses,
      reading,
      earlier: overview.jobs.find(({ name }) => name === address.get('after')),
    };
    return (
      <JobSetup
        key={job}
        setting={setting}
        fields={overview.moreFields[job]}
        status={status}
        isStarting={isStarting}
        onStart={(request) => enter('start', request)}
      />
    );
  }
  return (
    <>
      {overview.jobs.length > 0 && (
        <section class="card" aria-label="Earlier jobs">
          <h2>Your jobs on this table</h2>
          <ul class="rows">
            {overview.jobs.map((one) => (
              <EarlierJob
                key={one.name}
                job={one}
                isDisabled={isStarting}
                onOpen={() => enter('open', { name: one.name })}
              />
            ))}
          </ul>
          {entering && status}
        </section>
      )}
      <section class="card" aria-label="The table">
        <h2>The table</h2>
        {isStale && <Waiting what="Reading the table…" />}
        <Alert text={fault} />
        {table && (
          <TablePreview table={table} uses={uses} onUse={(name, use) => setUses(new Map(chosenUses).set(name, use))} />
        )}
        {reply && (
          <ReadingChoices reply={reply} fields={overview.readingFields} reading={reading} onChange={setReading} />
        )}
      </section>
      {table && <JobCards table={table} />}
    </>
  );
}

function EarlierJob({
  job,
  isDisabled,
  onOpen,
}: {
  job: EarlierJobView;
  isDisabled: boolean;
  onOpen(): void;
}): JSX.Element {
  const { name, started, answers, headline, options } = job;
  const about = listed((options.classes ?? options.guess ?? options.on ?? []) as string[], 4);
  const when = new Date(started).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
  return (
    <li>
      <div>
        <b>{JOB_WORDS[job.job].title}</b> <bdi>{about && `(${about})`}</bdi>
        <br />
        <span class="quiet">{[headline ?? 'In progress', counted(answers, 'answer'), when, name].join(' · ')}</span>
      </div>
      <button
        type="button"
        aria-label={`${headline ? 'See the result' : 'Go on'}: ${name}`}
        disabled={isDisabled}
        onClick={onOpen}
      >
        {headline ? 'See the result' : 'Go on'}
      </button>
    </li>
  );
}

function JobCards({ table }: { table: TableView }): JSX.Element {
  return (
    <section aria-label="Jobs">
      <h2>What do you want to do?</h2>
      <ul class="job-cards">
        {PAGE_JOBS.map((job) => {
          const isPossible = job !== 'audit' || classColumns(table).length > 0;
          return (
            <li key={job}>
              <a class="card" href={isPossible ? `#job=${job}` : undefined}>
                <b>{JOB_WORDS[job].title}</b>
                <span class="quiet">
                  {isPossible ? JOB_WORDS[job].purpose : 'This table has no column that looks like labels.'}
                </span>
              </a>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
