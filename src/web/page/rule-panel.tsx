import type { JSX } from 'preact';
import { counted } from '../../rule/wording.ts';
import type { Preview } from '../protocol.ts';
import type { PanelProps } from './actions.ts';
import { useReply } from './connection.ts';
import { CutoffView } from './cutoff-view.tsx';
import { RowItems } from './row-lists.tsx';
import { TeachForm } from './teach-form.tsx';
import { TokenView } from './token-view.tsx';

const DOUBTS_SHOWN = 3;

export function RulePanel({ state, actions }: PanelProps): JSX.Element {
  const preview = useReply<Preview>(state.isAuditing ? undefined : 'preview', state.version);
  if (state.isAuditing)
    return (
      <p class="quiet">
        The rule is hidden during an audit, so that it cannot sway your answers. It comes back when the audit ends.
      </p>
    );
  const { rule, contradictions = [], doubts = [] } = preview ?? {};
  const doubted = doubts
    .slice(0, DOUBTS_SHOWN)
    .flatMap(({ index, cells, label }) =>
      index === undefined
        ? []
        : [{ index, label, cells: cells.map((value) => ({ column: '', value, isInput: true })) }],
    );
  return (
    <section aria-label="The rule so far">
      {state.canTeach && <TeachForm state={state} actions={actions} />}
      {preview === undefined && <p class="quiet">The rule will appear here after your first answers.</p>}
      {preview && rule?.kind === 'cutoff' && <CutoffView rule={rule} preview={preview} classes={state.classes} />}
      {preview && rule?.kind === 'tokens' && (
        <TokenView rule={rule} coverage={preview.coverage} state={state} actions={actions} />
      )}
      {contradictions.length > 0 && <p class="quiet">It contradicts {counted(contradictions.length, 'answer')}.</p>}
      {doubted.length > 0 && <h3>Answers worth a second look</h3>}
      <RowItems rows={doubted} state={state} actions={actions} />
      {preview?.warnings.map((warning) => (
        <p class="quiet" key={warning}>
          {warning}
        </p>
      ))}
    </section>
  );
}
