import type { JSX } from 'preact';
import type { PageState } from '../protocol.ts';
import { Alert } from './alert.tsx';
import { type Connection, useConnection } from './connection.ts';
import { Workbench } from './workbench.tsx';

export function App(): JSX.Element {
  const connection = useConnection();
  const { state, fault, farewell } = connection;
  if (farewell !== undefined)
    return (
      <main class="card farewell">
        <h1>fewlabel</h1>
        <p>
          {farewell} {state?.home ? <a href="../">See all jobs.</a> : 'You can close this tab.'}
        </p>
      </main>
    );
  return (
    <>
      <Alert text={fault} look="banner" />
      {state?.earlierJob && <JobChoice job={state.earlierJob} connection={connection} />}
      {state && !state.earlierJob && <Workbench state={state} connection={connection} />}
    </>
  );
}

function JobChoice({
  job,
  connection,
}: {
  job: NonNullable<PageState['earlierJob']>;
  connection: Connection;
}): JSX.Element {
  return (
    <main class="card earlier-job">
      <h1>{job.heading}</h1>
      {job.facts.map((fact) => (
        <p key={fact} dir="auto">
          {fact}
        </p>
      ))}
      <p>The last answers:</p>
      <ul>
        {job.lastAnswers.map(({ row, label }) => (
          <li key={row} dir="auto">
            <b>{label}</b>: {row}
          </li>
        ))}
      </ul>
      <div class="choices">
        <button type="button" class="primary" onClick={() => connection.send({ action: 'go-on' }, '')}>
          Yes, go on
        </button>
        <button type="button" onClick={connection.finish}>
          No, this is another job
        </button>
      </div>
    </main>
  );
}
