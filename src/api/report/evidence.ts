// The parts of a report that show what a closed attempt found.

import { capitalised, clipped, counted, quoted, wholeNumber } from '../../base/wording.ts';
import { classFindings, mistakesOf } from '../../certify/audit/findings.ts';
import { unpackClasses } from '../../certify/audit/frozen-rows.ts';
import { isAccuracyAlone } from '../../certify/audit/metrics.ts';
import { gainOf } from '../../certify/claims/gain.ts';
import { asShareOf, sharesOf } from '../../certify/claims/shares.ts';
import { usuallyShown } from '../../data/dataset/shown-columns.ts';
import { agreementOf } from '../../data/team/agreement.ts';
import { describeRange, exactPercent, metricName, teamSentences } from '../../rule/describe-certificate.ts';
import { confusionSentence, memberRows } from '../describe-agreement.ts';
import { shareRows } from '../describe-measures.ts';
import { amountOf, type Findings, labelledRows, namingOf } from '../verify/findings.ts';
import type { Replay } from '../verify/replay.ts';
import { type Bounds, boundsChart, type Curve, rangeBar, stagesOf } from './bounds-chart.ts';
import { type Content, type Html, html, section, table } from './html.ts';

export const MOST = { charts: 3, pairs: 12, rows: 50, letters: 80 };

const shown = (name: string | undefined): Content =>
  name === undefined ? html`<i>no class</i>` : clipped(name, MOST.letters);

function curvesOf(replay: Replay, { about, shares = [], certificate: { claims, rows } }: Findings): Curve[] {
  const stages = stagesOf(replay.attempt);
  const along = (boundsAt: (stage: number) => Bounds): Curve['points'] =>
    stages.map(({ sequence }, stage) => ({ ...boundsAt(stage), draws: sequence.drawn.length }));
  if (about === 'gain')
    return [
      {
        title: "The new rule's accuracy less the old one's, in points",
        unit: '',
        target: 0,
        points: along((stage) => asShareOf(gainOf(stages[stage]), rows)),
      },
    ];
  if (about === 'shares') {
    const [nameOf, largest] = [
      namingOf(replay),
      shares.slice(0, shares.length === 2 ? 1 : MOST.charts).map((share) => share.class),
    ];
    const found = stages.map((stage) => sharesOf(stage, nameOf, largest) ?? []);
    return largest.map((name) => ({
      title: `The share of ${quoted(name)}`,
      points: along((stage) => found[stage].find((one) => one.class === name) as Bounds),
    }));
  }
  const found = stages.map(({ sequence }) => sequence.claims());
  return claims.map((claim, at) => ({
    title: capitalised(metricName(claim)),
    target: claim.target,
    points: along((stage) => found[stage][at]),
  }));
}

export function chartSection(replay: Replay, findings: Findings): Content {
  const { about, certificate, standing } = findings;
  if (certificate.draws === 0) return undefined;
  const curves = curvesOf(replay, findings);
  const line =
    about === 'gain' ? ' The dashed line is a tie.' : certificate.verdict ? ' The dashed line is the target.' : '';
  const ending =
    standing === 'certified' && about === 'matches'
      ? ' Until the last step the band is for the matches as they were frozen. That step also counts every record that a review has put right since.'
      : standing === 'certified' && about === 'table' && !isAccuracyAlone(certificate.claims)
        ? ' Except for accuracy, until the last step the band is for the table as it stood before the draws. That step also counts every prediction that an answer has put right since.'
        : standing === 'certified' &&
          replay.attempt.claim.candidates.length > 1 &&
          ' Several settings of the rule were tested in turn, and one that passes is known only to meet the target.';
  return section(
    'The bounds as the draws came in',
    html`<p>The band holds the values that the answers so far left open.${line}${ending}</p>`,
    curves.map((curve) => boundsChart(curve, curves.length > 1 ? 120 : 190)),
  );
}

/** Counts each kind of thing, and gives the commonest first. */
function tally<Key>(keys: Iterable<Key>): [key: Key, count: number][] {
  const counts = new Map<string, [Key, number]>();
  for (const key of keys) counts.set(JSON.stringify(key), [key, 1 + (counts.get(JSON.stringify(key))?.[1] ?? 0)]);
  return [...counts.values()].sort((left, right) => right[1] - left[1]);
}

function pairTable(header: readonly string[], pairs: readonly (readonly (string | undefined)[])[]): Html {
  const counts = tally(pairs);
  const rows = counts.slice(0, MOST.pairs).map(([names, count]) => [...names.map(shown), wholeNumber(count)]);
  return html`${table([header, ...rows], 2)}${counts.length > MOST.pairs && html`<p class="note">These are the commonest of ${wholeNumber(counts.length)} pairs.</p>`}`;
}

export function classSection(replay: Replay, { about, shares, certificate }: Findings): Content {
  const [{ attempt }, nameOf, { rows, claims, verdict, confidence }] = [replay, namingOf(replay), certificate];
  if (about === 'matches') return undefined;
  if (shares) {
    const [[header, ...lines], most] = [shareRows(shares, rows), Math.max(...shares.map(({ upper }) => upper))];
    const drawn = lines.map((cells, at) =>
      cells.with(0, shown(shares[at].class) as string).with(2, html`${cells[2]}${rangeBar(shares[at], most)}` as never),
    );
    return section('The classes', table([header, ...drawn]));
  }
  const everyRow = Array.from({ length: rows }, (_, row) => row);
  if (about === 'gain') {
    const { claim } = attempt.state.record;
    const [old, next] = [
      unpackClasses(attempt.dataset.identities, (claim as Extract<typeof claim, { kind: 'gain' }>).rivals),
      attempt.sequence.chosen.predictions.classOf,
    ];
    const moved = everyRow.filter((row) => old(row) !== next(row));
    const right = (classOf: typeof old): string =>
      wholeNumber(
        attempt.sequence.drawn.filter((row) => classOf(row) !== undefined && classOf(row) === attempt.labels.get(row))
          .length,
      );
    return section(
      'Where the rules differ',
      html`<p>They differ on ${counted(moved.length, 'row')}, and only those were drawn from. Of the ${counted(certificate.draws, 'drawn row')}, the new rule was right on ${right(next)} and the old one on ${right(old)}.</p>`,
      pairTable(
        ['the old rule says', 'the new rule says', 'rows of the table'],
        moved.map((row) => [old(row), next(row)]),
      ),
    );
  }
  if (about === 'table') {
    const { labelOf, isAnswered } = labelledRows(replay);
    const classesIn = (some: readonly number[]): (string | undefined)[] =>
      some.map(labelOf).flatMap((label) => (label === undefined ? [label] : replay.log.scheme.partsOf(label)));
    const answered = new Map(tally(classesIn(everyRow.filter(isAnswered))));
    const lines = tally(classesIn(everyRow)).map(([name, count]) => [
      shown(name),
      wholeNumber(count),
      wholeNumber(answered.get(name) ?? 0),
    ]);
    return section('The classes', table([['class', 'rows with this label', 'of which the source answered'], ...lines]));
  }
  const lines = classFindings(attempt)
    .sort((left, right) => right.recall.rows - left.recall.rows)
    .map((finding) => [
      shown(nameOf(finding.name)),
      ...(['recall', 'precision'] as const).map((metric) => {
        const claim = claims.find((one) => one.metric === metric && one.class === nameOf(finding.name));
        const { lower, upper } = claim ?? finding[metric];
        const range = claim && verdict === 'met' ? amountOf(claim, true) : describeRange(claim ?? finding[metric]);
        return lower === 0 && upper === 1
          ? 'unknown'
          : html`${claim ? html`<b>${range}</b>` : range}${rangeBar({ lower, upper }, 1)}`;
      }),
    ]);
  return section(
    'The classes',
    html`<p>Recall is the share of a class's rows that are found. Precision is the share of the rows given that class that really have it. Each bound holds by itself with ${exactPercent(confidence)} confidence, and is no part of the claim${claims.some((one) => one.metric === 'recall' || one.metric === 'precision') && ' unless it is in bold'}.</p>`,
    table([['class', 'recall', 'precision'], ...lines]),
  );
}

export function teamSection({ attempt }: Replay): Content {
  const agreement = agreementOf(attempt.ratings);
  return (
    agreement &&
    section(
      'How well the team agreed',
      html`<p>${teamSentences(agreement, 'then').join(' ')} ${confusionSentence(agreement)} Alpha is 1 if people always agree, and 0 if they agree no more than by chance. These figures are for the rows that were asked, which tend to be harder than the rest.</p>`,
      table(memberRows(agreement)),
    )
  );
}

/** A count shows no prediction, since that could sway a correction. */
export function mistakeSection(
  replay: Replay,
  { about, certificate: { draws, isWeighted } }: Findings,
  showsRows: boolean,
): Content {
  if (about === 'shares' || about === 'matches' || draws === 0) return undefined;
  const [{ attempt }, nameOf] = [replay, namingOf(replay)];
  const { dataset } = attempt;
  const mistakes = mistakesOf(attempt, dataset).map(({ index = 0, cells, label, prediction }) => ({
    index,
    cells:
      cells.length > 0
        ? cells
        : usuallyShown({ ...dataset, guess: dataset.guesses?.columns }).map(
            (column) => dataset.cellsOf(index)[dataset.columns.indexOf(column)],
          ),
    names: [nameOf(label), prediction && nameOf(prediction)],
  }));
  const predictor = { rule: 'the rule', guesses: 'the guess', table: 'the prediction', gain: 'the new rule' }[about];
  const header = ['the source said', `${predictor} said`];
  const isUneven =
    isWeighted || about === 'gain' || attempt.sequence.record.targets.some(({ metric }) => metric === 'precision');
  const rows = mistakes
    .slice(0, MOST.rows)
    .map(({ index, cells, names }) => [
      html`<b>${index + 1}:</b> ${clipped(cells.join(' · '), 300)}`,
      ...names.map(shown),
    ]);
  return section(
    'Which classes are confused',
    html`<p>The source disagreed with ${predictor} on ${mistakes.length === 0 ? 'none of the drawn rows' : counted(mistakes.length, 'drawn row')}.${about === 'table' && mistakes.length > 0 && " The table holds the source's answers for those."}${isUneven && mistakes.length > 0 && ' Rows had unequal chances of being drawn, so these counts are not rates.'}</p>`,
    mistakes.length > 0 &&
      pairTable(
        [...header, 'drawn rows'],
        mistakes.map(({ names }) => names),
      ),
    showsRows &&
      rows.length > 0 &&
      html`<h3>${mistakes.length > rows.length ? `The first ${rows.length} of those rows` : 'Those rows'}</h3>${table([['row', ...header], ...rows], 3)}`,
  );
}
