// One page about a claim, for someone who did not make it. It holds no row's contents unless they are asked for.

import { capitalised, counted, quoted, wholeNumber } from '../../base/wording.ts';
import { complement, isAccuracyAlone } from '../../certify/audit/metrics.ts';
import { ClassNames } from '../../data/journal/class-names.ts';
import type { JournalRecord } from '../../data/journal/record.ts';
import { namedGuesses } from '../../interview/guess-knowledge.ts';
import { leadsOf } from '../../learn/guesses/leads.ts';
import type { Certificate } from '../../rule/certificate.ts';
import { describeRule } from '../../rule/describe.ts';
import { describeLabeller, describeTargets, exactPercent, teamSentences } from '../../rule/describe-certificate.ts';
import { hashOfRule, withoutCertificate } from '../../rule/kinds.ts';
import type { Rule } from '../../rule/rule.ts';
import { nameInProse, sourceNamed } from '../../rule/source.ts';
import {
  caveatsOf,
  type Findings,
  findingsOf,
  groundsOf,
  headlineOf,
  labelledRows,
  NOT_PROVED,
  plainClaims,
  unitOf,
} from '../verify/findings.ts';
import { differingRecords, matchesOf } from '../verify/matches.ts';
import type { Replay } from '../verify/replay.ts';
import { chartSection, classSection, mistakeSection, teamSection } from './evidence.ts';
import { type Content, escapeHtml, Html, html, list, page, section } from './html.ts';
import { matchSection } from './matches.ts';

export interface ReportSetting {
  /** The records, with their times. */
  readonly journal: readonly JournalRecord[];
  /** What a run says of itself, which is all that is known if it has no attempt. */
  readonly certificate?: Certificate;
  readonly subject?: Pick<Certificate, 'source' | 'question' | 'rows' | 'tableHash'>;
  /** The rule, or the old rule and the new. */
  readonly rules?: readonly Rule[];
  readonly names?: Partial<Record<'table' | 'written' | 'journal' | 'rule' | 'right', string>>;
  /** The flags that the command needs beside its files, as a shell takes them. */
  readonly flags?: readonly string[];
  readonly showsRows?: boolean;
}

const STANDINGS = {
  certified: 'Certified',
  measured: 'Measured',
  'not certified': 'Not certified',
  unfinished: 'Not certified: unfinished',
  withdrawn: 'Not certified: withdrawn',
};

export function reportPage(replay: Replay | undefined, setting: ReportSetting): string {
  const findings = replay && findingsOf(replay);
  const matches = replay && matchesOf(replay);
  const { certificate, rules = [], showsRows = false } = setting;
  const targets = certificate?.verdict && describeTargets(certificate.claims);
  const headline = findings
    ? headlineOf(findings)
    : targets
      ? `The target of ${targets} was not shown to be met.`
      : 'No audit was made, so nothing is claimed.';
  const standing = findings?.standing ?? 'not certified';
  const isOpen = standing === 'unfinished' || standing === 'withdrawn';
  const found =
    findings &&
    standing === 'not certified' &&
    `${replay.attempt.state.isAbandoned ? 'The last attempt was given up, and learning went on. What it found is about the predictions as they then were. ' : ''}${plainClaims(findings)} `;
  const titles = rules.length > 1 ? ['The old rule', 'The new rule'] : ['The rule'];
  return page(
    `${STANDINGS[standing]}: ${headline}`,
    standing === 'certified' || standing === 'measured' ? standing : 'short',
    [
      html`<header><p class="standing">${STANDINGS[standing]}</p><h1>${headline}</h1>
<p>${found}${findings ? groundsOf(findings) : 'No test on rows drawn at random stands behind this run, so it has no guarantee.'}</p>${facts(replay, findings, setting)}</header>\n`,
      replay &&
        findings &&
        !isOpen && [
          measuredSection(findings),
          chartSection(replay, findings),
          section('What this does not cover', list(limitsOf(findings))),
          classSection(replay, findings),
          mistakeSection(replay, findings, showsRows),
          matches && matchSection(replay, matches, showsRows),
          teamSection(replay),
          section('What was changed', list(changesOf(replay, findings))),
          verifySection(replay, findings, setting),
          section('For a methods section', html`<blockquote>${methodOf(replay, findings)}</blockquote>`),
        ],
      standing === 'unfinished' &&
        html`<p>What the draws have shown is kept back until the audit ends, since it could sway the answers that are still to come.</p>`,
      showsRows &&
        standing !== 'unfinished' &&
        rules.map((rule, at) =>
          section(titles[at], html`<pre>${new Html(escapeHtml(describeRule(withoutCertificate(rule))))}</pre>`),
        ),
    ],
  );
}

/** A certificate states only its target, and a reader also wants to know what the draws found. */
function measuredSection(findings: Findings): Content {
  const { standing, certificate } = findings;
  if (standing !== 'certified' || certificate.claims.some(({ estimate }) => estimate === undefined)) return undefined;
  const measured = plainClaims({ ...findings, certificate: { ...certificate, verdict: undefined } });
  return section('What the draws found', html`<p>${measured} Only the target above is certified.</p>`);
}

const labellerOf = ({ source, team }: Pick<Certificate, 'source' | 'team'>): string =>
  team ? describeLabeller({ source, team }) : nameInProse(sourceNamed(source));

function facts(
  replay: Replay | undefined,
  findings: Findings | undefined,
  { journal, subject, names, rules = [] }: ReportSetting,
): Html {
  const { source, question, tableHash } = findings?.certificate ?? subject ?? {};
  const [rows, unit] = [replay?.attempt.dataset.rowCount ?? subject?.rows, unitOf(findings)];
  const tables = [names?.table, names?.right].filter(Boolean).join(' and ');
  const entries = replay && [...replay.log.answersOf(replay.attempt.source).values()];
  const places = replay && [replay.attempt.state.at, replay.attempt.state.closedAt ?? 0].filter(Boolean);
  const records = entries && places ? [...entries.map(({ at }) => at), ...places].map((at) => journal[at]) : journal;
  const days = records.flatMap((record) => /^\d{4}-\d\d-\d\d/.exec(record?.time ?? '')?.[0] ?? []).sort();
  const span = [...new Set([days[0], days.at(-1)])].join(' to ');
  const { draws = 0, ruleHash } = findings?.certificate ?? {};
  const hashes =
    findings?.about === 'rule' && !replay?.attempt.state.isAbandoned
      ? [ruleHash]
      : findings?.about === 'gain'
        ? rules.map(hashOfRule)
        : [];
  const lines: [string, Content][] = [
    ['Question', question ?? 'None was recorded.'],
    ['Answered by', source && capitalised(labellerOf({ source, team: findings?.certificate.team }))],
    [
      'Dates',
      days.length === 0
        ? 'None were recorded.'
        : `${span} (UTC)${days.length < records.length ? '; some answers have no date' : ''}`,
    ],
    [names?.right ? 'Tables' : 'Table', rows && `${tables && `${tables}, `}${counted(rows, unit)}`],
    ["Table's hash", tableHash && html`<code>${tableHash}</code>`],
    [
      hashes.length > 1 ? "Rules' hashes" : "Rule's hash",
      hashes.length > 0 && html`<code>${hashes.join(' → ')}</code>`,
    ],
    [
      'Evidence',
      entries &&
        `${counted(draws, unit)} drawn at random${entries.length === draws ? '' : `, and ${counted(entries.length, unit === 'row' ? unit : 'question')} answered in all`}`,
    ],
  ];
  return html`<dl>${lines.map(([term, detail]) => detail && html`<dt>${term}</dt><dd>${detail}</dd>`)}</dl>`;
}

function changesOf(replay: Replay, { about, certificate: { rows, attempt: number = 1 } }: Findings): Content[] {
  const { attempt, log } = replay;
  const own = log.entries.filter(({ record, row }) => record.source === attempt.source.name && log.isInTable(row));
  const labels = new Map(own.toReversed().map(({ row, record }) => [row, record.label]));
  const [latest, opinions] = [[...log.answersOf(attempt.source)], log.opinionsOf(attempt.source)];
  const isCorrected = ([row, { record }]: (typeof latest)[number]): boolean =>
    record.by === undefined
      ? record.reason !== 'decision' && labels.get(row) !== record.label
      : opinions.latestOn(row).some((opinion) => opinion.record.reason === 'correction');
  const [corrected, decided] = [
    latest.filter(isCorrected).length,
    latest.filter(([, { record }]) => record.reason === 'decision').length,
  ];
  const matches = matchesOf(replay);
  const mended = matches ? differingRecords(matches, matches.frozen, matches.written).length : 0;
  const changes = [
    mended > 0 && `After the matches were frozen, reviews changed those of ${counted(mended, 'record')}.`,
    about === 'table' && labelChanges(replay, rows),
    corrected > 0 &&
      `The source corrected ${counted(corrected, 'answer')} after giving ${corrected === 1 ? 'it' : 'them'}.`,
    decided > 0 && `Whoever led the team decided ${counted(decided, 'disagreement')}.`,
    ...log.renamings.map(
      ({ record: { from, to, isMerge } }) =>
        `The class ${quoted(from[0] ?? '')} was ${isMerge ? 'merged into' : 'renamed'} ${quoted(to)}.`,
    ),
    log.edits.length > 0 && `A person made ${counted(log.edits.length, 'edit')} to the words that the rule may use.`,
    number > 1 &&
      `There ${number > 2 ? 'were' : 'was'} ${counted(number - 1, 'earlier attempt')} on these rows. The confidence allows for ${number > 2 ? 'them' : 'it'}.`,
  ].filter(Boolean);
  return changes.length > 0
    ? changes
    : ['Nothing. The table is as it was, the claim rests on no corrected answer, and no attempt came before this one.'];
}

function labelChanges(replay: Replay, rows: number): string {
  const [{ labelOf, isAnswered }, { guesses }] = [labelledRows(replay), replay.attempt.dataset];
  const everyRow = Array.from({ length: rows }, (_, row) => row);
  const answered = everyRow.filter(isAnswered).length;
  const labelled = `The table gained a column of labels: the source's answer in ${counted(answered, 'row')}, and a prediction in the other ${wholeNumber(rows - answered)}.`;
  if (guesses === undefined) return labelled;
  const spellings = guesses.spellings.map((spelling) => replay.log.renamed(spelling));
  const names = new ClassNames(
    [...new Set(everyRow.map(labelOf))].filter((name) => name !== undefined),
    spellings,
  );
  const { classOf } = leadsOf(namedGuesses({ ...guesses, spellings }, names));
  return `${labelled} The label differs from the guess in ${counted(everyRow.filter((row) => (classOf(row) ?? labelOf(row)) !== labelOf(row)).length, 'row')}.`;
}

function limitsOf(findings: Findings): Content[] {
  const {
    about,
    standing,
    certificate: { scope, claims, confidence },
  } = findings;
  return [
    scope === 'file'
      ? 'It says nothing of other rows, such as those that come later.'
      : 'It holds only if the table is a random sample of the population, and only while that population stays as it was.',
    "It takes the source's answers for the truth. Where the source is wrong, agreeing with it counts as right.",
    `The draw may have been unlucky. The method gives ${standing === 'certified' ? 'a false certificate' : 'a wrong bound'} with a chance of at most ${exactPercent(complement(confidence))}${standing === 'certified' ? '' : ' for each one'}.`,
    isAccuracyAlone(claims) &&
      about !== 'shares' &&
      'It is about all rows together. A rare class can fare much worse than the whole.',
    about === 'table' && 'It is about the labelled table, and not about any rule that was saved beside it.',
    about === 'matches' &&
      'It is about the matches that were written, and not about their probabilities or the matcher.',
    about === 'matches' &&
      'A record that was given no match does not count for precision, and one with no true match does not count for recall.',
    about === 'gain' && 'It compares the two rules, and does not say that either is good.',
    'It allows for the attempts in this journal, and not for any that were made elsewhere and dropped.',
    // The team has a section of its own.
    ...caveatsOf({ ...findings, certificate: { ...findings.certificate, team: undefined } }),
  ];
}

function verifySection(
  { attempt }: Replay,
  { about, standing, certificate }: Findings,
  { names = {}, flags = [] }: ReportSetting,
): Html {
  // A name that a shell would read as more than a name is left for the reader to fill in.
  const word = (name: string | undefined, role: string): string => (name && /^\w[\w.+-]*$/.test(name) ? name : role);
  const words = [word(names.journal, 'JOURNAL'), word(names.written ?? names.table, 'TABLE')];
  if (about === 'rule' && standing !== 'not certified' && (names.rule || !names.journal))
    words.push(word(names.rule, 'RULE'));
  const hasPairs = (certificate.matching?.records ?? 'all') !== 'all';
  const files = hasPairs
    ? ', both tables and the pairs'
    : words.length > 2
      ? ', the table and the rule'
      : ` and the table${names.written ? ' that the job wrote' : ''}`;
  if (hasPairs && (names.right || !names.journal)) words.push(word(names.right, 'RIGHT'));
  return section(
    'How to verify it',
    html`<p>Ask for the journal of answers${files}. This command, or the ${about === 'matches' ? 'job' : 'function'} of the same name in Python or TypeScript, replays the draw and the test with no source:</p>
<pre>fewlabel verify ${[...words, ...flags].join(' ')} --claim ${String(attempt.state.record.id)}</pre>
<p>${standing === 'not certified' ? 'It will say that no certificate follows.' : "It succeeds only if the claim follows for those very files, and prints the table's hash, which should be the one above."} ${NOT_PROVED}</p>`,
  );
}

function methodOf({ attempt }: Replay, findings: Findings): string {
  const {
    about,
    standing,
    certificate: { rows, draws, team, question, confidence, attempt: number, scope, askOnce },
  } = findings;
  const { record } = attempt.state;
  const frozen = {
    rule:
      attempt.claim.candidates.length > 1
        ? 'A rule and an ordered list of its settings were fixed. The settings were to be tested in turn until one failed.'
        : 'The rule was fixed before the audit.',
    guesses: 'The labels under test were fixed before the audit.',
    table: `After ${counted(attempt.settled.length, 'row')} had been answered, a prediction was fixed for each other row. Each later answer replaced its row's prediction.`,
    shares: `Before the draw, ${counted(attempt.settled.length, 'row')} had been answered. Any predictions for the others were fixed, and the draws measured their error.`,
    matches: `After ${counted(attempt.settled.length, 'record')} had been reviewed, the matches of the others were fixed. Each later review replaced its record's matches. Precision and recall are averages over the ${counted(rows, 'record')} that could be reviewed (the B-cubed measures).`,
    gain: "Both rules' predictions were fixed, and only rows on which they differ could be drawn.",
  }[about];
  const among =
    about !== 'gain' && attempt.sequence.chosen.tests.some(({ setup }) => setup.isDrawn)
      ? ', among those that each metric is about'
      : '';
  const chances = findings.certificate.isWeighted
    ? ', with unequal chances that were fixed beforehand and that the test corrects for'
    : '';
  return [
    `We used fewlabel ${about === 'matches' ? `to match ${counted(attempt.dataset.rowCount, 'record')}` : `on a table of ${counted(rows, 'row')}`}${scope === 'population' ? ', taken as a random sample of its population' : ''}.`,
    record.isSetAside ? 'Some rows were set aside at random before any learning, and only those were drawn from.' : '',
    frozen,
    `We then drew ${counted(draws, unitOf(findings))} at random without replacement${among}${chances} (seed ${record.seed}).`,
    `The reference labels came from ${labellerOf(findings.certificate)}${question ? `, in answer to “${question}”` : ''}${askOnce ? ', and one answer stood for all rows with equal inputs' : ''}.`,
    ...(team
      ? [
          'Each row went to whichever member was free. A row that was answered twice took the class on which they agreed, or else the one that was decided.',
          ...teamSentences(team, 'then'),
        ]
      : []),
    `Inference was by a sequential betting test (after Waudby-Smith and Ramdas), which is valid whenever the draw stops. This was attempt ${number}, with δ = ${Number(record.delta.toPrecision(3))} of an overall ${complement(confidence)}.`,
    headlineOf(findings),
    standing === 'not certified' ? plainClaims(findings) : '',
  ]
    .filter(Boolean)
    .join(' ');
}
