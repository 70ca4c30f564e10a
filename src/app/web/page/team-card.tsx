// What whoever started a team's job sees of the team.

import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { counted, percent } from '../../../base/wording.ts';
import type { TeamView } from '../protocol.ts';
import { colourOf, usePage } from './actions.ts';
import { RowText, summaryOf } from './row-lists.tsx';

export function TeamCard({ team: { members, sentences, undecided, disputes } }: { team: TeamView }): JSX.Element {
  return (
    <section class="card team" aria-label="The team">
      <h2>The team</h2>
      <p class="quiet">Give each person their own link. To answer rows yourself, open one of those.</p>
      <ul class="rows">
        {members.map((member) => (
          <Member key={member.name} member={member} />
        ))}
      </ul>
      {sentences.length > 0 && <p>{sentences.join(' ')}</p>}
      {undecided > 0 && (
        <>
          <h2>{counted(undecided, 'disagreement')} to decide</h2>
          <ul class="rows doubts">
            {disputes.map((dispute) => (
              <Dispute key={dispute.index} dispute={dispute} />
            ))}
          </ul>
        </>
      )}
    </section>
  );
}

function Member({ member }: { member: TeamView['members'][number] }): JSX.Element {
  const { name, answers, skips, late, agreement, address, isInvited, isPresent, isSetAside } = member;
  const { send } = usePage().actions;
  const [isCopied, setCopied] = useState(false);
  const linkNote = address ? `Withdrew the link of ${name}.` : `Made a new link for ${name}.`;
  const asideNote = isSetAside ? `The answers of ${name} count again.` : `The rows of ${name} go to the others.`;
  const toggleLink = (): unknown => send({ action: 'link', name, isOn: !address }, linkNote);
  const toggleAside = (): unknown => send({ action: 'set-aside', name, isOn: !isSetAside }, asideNote);
  const facts = [
    counted(answers, 'answer'),
    late > 0 && `${late} of them after the audit ended, and so not in its report`,
    skips > 0 && counted(skips, 'skip'),
    agreement?.compared &&
      `same as the others in ${agreement.agreed} of ${agreement.compared} (${percent(agreement.agreed / agreement.compared)})`,
    isSetAside && 'set aside',
    isPresent && address && 'here now',
  ];
  return (
    <li data-member={name}>
      <div>
        <b>
          <bdi>{name}</bdi>
        </b>{' '}
        <span class="quiet">{facts.filter(Boolean).join(' · ')}</span>{' '}
        {agreement?.standsOut && <b class="refusal">Agrees less than the others do.</b>}
        {address && <code class="command">{address}</code>}
      </div>
      <div class="tokens">
        {address && navigator.clipboard && (
          <button
            type="button"
            class="token"
            onClick={() => navigator.clipboard.writeText(address).then(() => setCopied(true))}
          >
            {isCopied ? 'Copied' : 'Copy the link'}
          </button>
        )}
        {isInvited && (
          <button type="button" class="token" onClick={toggleLink}>
            {address ? 'Withdraw the link' : 'Make a new link'}
          </button>
        )}
        {(answers + skips > 0 || isSetAside) && (
          <button type="button" class="token" onClick={toggleAside}>
            {isSetAside ? 'Count their answers again' : 'Set their answers aside'}
          </button>
        )}
      </div>
    </li>
  );
}

function Dispute({ dispute: { index, cells, opinions } }: { dispute: TeamView['disputes'][number] }): JSX.Element {
  const { state, actions } = usePage();
  const decide = (label: string, gist: string = label): unknown =>
    actions.send({ action: 'label', index, label }, `Decided: ${gist}.`);
  return (
    <li data-dispute={index}>
      <RowText text={summaryOf(cells, state)} />
      <div class="tokens">
        {opinions.map(({ name, label, gist }) => (
          <button
            type="button"
            key={name}
            class={`tag ${colourOf(state.keys, label)}`}
            onClick={() => decide(label, gist)}
          >
            <bdi>{gist}</bdi>, as <bdi>{name}</bdi> says
          </button>
        ))}
        <button type="button" class="tag" onClick={() => actions.relabel({ index }, decide)}>
          Other…
        </button>
      </div>
    </li>
  );
}
