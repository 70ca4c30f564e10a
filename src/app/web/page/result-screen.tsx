import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { counted } from '../../../base/wording.ts';
import type { Ending } from '../protocol.ts';
import { usePage } from './actions.ts';
import { UndoButtons } from './answer-bar.tsx';
import { BarChart } from './bar-chart.tsx';
import { Grid } from './grid.tsx';
import { standingOf } from './progress.tsx';
import { ResultBrowser } from './result-browser.tsx';
import { RowItems } from './row-lists.tsx';

export function ResultScreen({ ending }: { ending: Ending }): JSX.Element {
  const { state, actions } = usePage();
  const { headline, facts, wording, details, warnings, charts, byClass, classes, mistakes, mistakeCount } = ending;
  useLayoutEffect(() => void scrollTo(0, 0), []);
  return (
    <div class="result">
      <section class={`card ending ${standingOf(ending)}`} aria-live="polite">
        <h2>{headline}</h2>
        <ul class="facts">
          {facts.map(([figure, meaning]) => (
            <li key={meaning}>
              <b>{figure}</b> {meaning}
            </li>
          ))}
        </ul>
        {details.map((detail) => (
          <p key={detail}>{detail}</p>
        ))}
        {warnings
          .filter((warning) => !state.warnings.includes(warning))
          .map((warning) => (
            <p class="warning" key={warning}>
              {warning}
            </p>
          ))}
        {wording && (
          <details>
            <summary class="quiet">In words that you can quote</summary>
            <p>{wording}</p>
          </details>
        )}
        <div class="choices">
          {state.isPaused && (
            <button type="button" class="primary" onClick={() => actions.send({ action: 'pause', isOn: false }, '')}>
              Keep answering
            </button>
          )}
          {!state.isPaused && <UndoButtons />}
        </div>
      </section>
      <div class="pair-of-cards">
        {charts.length > 0 && (
          <section class="card" aria-label="Charts">
            {charts.map((chart) => (
              <BarChart key={chart.title} chart={chart} />
            ))}
          </section>
        )}
        <FilesCard ending={ending} />
      </div>
      {classes && classes.length > 0 && <ResultBrowser classes={classes} />}
      {(byClass || mistakes.length > 0) && (
        <section class="card" aria-label="What the audit found">
          {byClass && <ClassTable rows={byClass} />}
          {mistakes.length > 0 && <h2>Where the {state.hasRule ? 'rule' : 'guess'} was wrong</h2>}
          {mistakeCount > mistakes.length && (
            <p class="quiet">
              These are the first {mistakes.length} of {counted(mistakeCount, 'row')}.
            </p>
          )}
          <RowItems rows={mistakes} />
        </section>
      )}
    </div>
  );
}

function ClassTable({ rows: [header, ...rows] }: { rows: NonNullable<Ending['byClass']> }): JSX.Element {
  const { one } = usePage().words;
  return (
    <>
      <h2>By {one}, on the drawn rows</h2>
      <Grid label={`By ${one}`} headings={header.with(0, one)} stacks>
        {rows.map((cells) => (
          <tr key={cells[0]}>
            {cells.map((cell, at) => (
              <td key={header[at]} data-column={at === 0 ? one : header[at]} class={at === 0 ? 'long' : ''}>
                <bdi>{cell}</bdi>
              </td>
            ))}
          </tr>
        ))}
      </Grid>
    </>
  );
}

function FilesCard({ ending: { files, saved } }: { ending: Ending }): JSX.Element {
  const { home } = usePage().state;
  const [isCopied, setCopied] = useState(false);
  return (
    <section class="card" aria-label="Files">
      <h2>Save</h2>
      <div class="choices">
        {files.map(({ title, href }, at) => (
          <a key={href} class={at === 0 ? 'button primary' : 'button'} href={href} download>
            {title}
          </a>
        ))}
      </div>
      {saved && <p class="quiet">{saved}</p>}
      {home && home.next.length > 0 && (
        <>
          <h2>Next, with the same answers</h2>
          <div class="choices">
            {home.next.map(({ title, href }) => (
              <a key={href} class="button" href={href}>
                {title}
              </a>
            ))}
          </div>
        </>
      )}
      {home && (
        <>
          <h2>The same job at the terminal</h2>
          <code class="command">{home.command}</code>
          <button type="button" onClick={() => navigator.clipboard.writeText(home.command).then(() => setCopied(true))}>
            {isCopied ? 'Copied' : 'Copy the command'}
          </button>
        </>
      )}
    </section>
  );
}
