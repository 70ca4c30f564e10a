import type { JSX } from 'preact';
import { sum } from '../../../base/math/dense.ts';
import { counted, percent } from '../../../base/wording.ts';
import type { Chart, Preview } from '../protocol.ts';
import { usePage } from './actions.ts';
import { BarChart } from './bar-chart.tsx';
import { CutoffView } from './cutoff-view.tsx';
import { EstimateView } from './estimate-view.tsx';
import { TeachForm } from './teach-form.tsx';
import { TokenView } from './token-view.tsx';

function numbersChart(numbers: NonNullable<Preview['numbers']>): Chart {
  const total = sum(numbers.map(({ weight }) => weight));
  const bars = numbers.map(({ name, weight }) => ({ name, value: weight, text: percent(weight / total) }));
  return { title: 'How much each number counts in the model', bars, most: numbers[0].weight };
}

export function RulePanel({ preview, isStale }: { preview?: Preview; isStale: boolean }): JSX.Element {
  const { state } = usePage();
  if (state.isAuditing)
    return (
      <p class="quiet">
        The rule is hidden during an audit, so that it cannot sway your answers. It comes back when the audit ends.
      </p>
    );
  const { rule, contradictions = [], numbers = [] } = preview ?? {};
  return (
    <section aria-label="The rule so far">
      {preview?.estimate && <EstimateView estimate={preview.estimate} />}
      {state.canTeach && state.inputs.columns.length > state.inputs.numbers && <TeachForm />}
      {preview && (
        <p class="quiet">
          {isStale
            ? 'Updating: this is the rule from before your last change.'
            : `Learned from ${counted(preview.labelsKnown, 'label')}.`}
        </p>
      )}
      {preview === undefined && (
        <p class="quiet">
          {isStale && state.labelsKnown > 0
            ? `Learning from ${counted(state.labelsKnown, 'label')}…`
            : 'The rule will appear here after your first answers.'}
        </p>
      )}
      {numbers.length > 0 && <BarChart chart={numbersChart(numbers)} />}
      {preview?.isModel && state.inputs.columns.length > state.inputs.numbers && (
        <p class="quiet">This is a model. These are the tokens that weigh most in it, of many.</p>
      )}
      {preview && rule?.kind === 'cutoff' && <CutoffView rule={rule} preview={preview} />}
      {preview && rule?.kind === 'tokens' && <TokenView rule={rule} coverage={preview.coverage} />}
      {contradictions.length > 0 && <p class="quiet">It contradicts {counted(contradictions.length, 'answer')}.</p>}
      {preview?.warnings
        .filter((warning) => !state.warnings.includes(warning))
        .map((warning) => (
          <p class="quiet" key={warning}>
            {warning}
          </p>
        ))}
    </section>
  );
}
