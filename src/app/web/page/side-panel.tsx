import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { capitalised } from '../../../base/wording.ts';
import type { PagePreview } from '../protocol.ts';
import { hasLetterKeys, usePage } from './actions.ts';
import { ClassPanel } from './class-panel.tsx';
import { DoubtList } from './doubt-list.tsx';
import { AnswerList, RowSearch } from './row-lists.tsx';
import { RulePanel } from './rule-panel.tsx';
import { useKeys } from './use-keys.ts';

const TABS = { r: 'Rule', a: 'Answers', d: 'Doubts', f: 'Find' } as const;
type Tab = keyof typeof TABS | 'c';

export function SidePanel({ preview, isStale }: { preview?: PagePreview; isStale: boolean }): JSX.Element {
  const { state, words } = usePage();
  const [chosenTab, setTab] = useState<Tab>('r');
  const titles = { ...TABS, c: capitalised(words.many) };
  const offered: Tab[] = state.isLearning && !state.isAuditing ? (Object.keys(titles) as Tab[]) : ['r', 'a'];
  const tabs = state.hasRule ? offered : offered.filter((key) => key !== 'r' && key !== 'd');
  const tab = tabs.includes(chosenTab) ? chosenTab : tabs[0];
  // The next preview may take a while, and a doubt that was dealt with must leave the list and its count at once.
  const [settled, setSettled] = useState<{ rows: number[]; preview?: PagePreview }>({ rows: [] });
  const settledRows = settled.preview === preview ? settled.rows : [];
  const doubts = preview?.openDoubts.filter(({ index }) => !settledRows.includes(index)) ?? [];

  useKeys((key) => {
    if (!hasLetterKeys(state) || (key !== 't' && !Object.hasOwn(titles, key))) return false;
    setTab(key === 't' ? 'r' : (key as Tab));
    if (key === 't' || key === 'f')
      requestAnimationFrame(() => document.querySelector<HTMLElement>('aside input')?.focus());
    return true;
  });

  return (
    <aside class="card" aria-label="The rule and the answers so far">
      <nav>
        {tabs.map((key) => (
          <button type="button" key={key} aria-pressed={tab === key} onClick={() => setTab(key)}>
            {hasLetterKeys(state) && <kbd>{key}</kbd>} {titles[key]}
            {key === 'd' && doubts.length > 0 ? ` (${doubts.length})` : ''}
          </button>
        ))}
      </nav>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the keyboard must reach it. */}
      <div class="panel" key={tab} tabIndex={0}>
        {tab === 'r' && <RulePanel preview={preview} isStale={isStale} />}
        {tab === 'a' && <AnswerList key={state.isAuditing} />}
        {tab === 'd' && (
          <DoubtList
            doubts={doubts}
            isStale={isStale}
            onSettled={(index) => setSettled({ rows: [...settledRows, index], preview })}
          />
        )}
        {tab === 'f' && <RowSearch />}
        {tab === 'c' && <ClassPanel />}
      </div>
    </aside>
  );
}
