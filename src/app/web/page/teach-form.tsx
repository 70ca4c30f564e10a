import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { counted } from '../../../base/wording.ts';
import type { Token } from '../../../rule/rule.ts';
import { describeToken } from '../../../rule/tokens/describe.ts';
import { colourOf, type Page, usePage } from './actions.ts';

/** More hints than these are folded away, or they would hide the rule. */
const HINTS_IN_VIEW = 8;

const nameOf = (token: Token | string): string => (typeof token === 'string' ? token : describeToken(token));

export function giveToClass({ actions, words }: Page, token: Token | string, onSaved: () => void): void {
  actions.pick(`The ${words.one} that ${nameOf(token)} speaks for`, async (label) => {
    if (await actions.send({ action: 'teach', token, label }, `Gave ${nameOf(token)} to ${label}.`)) onSaved();
  });
}

export async function ban({ actions }: Page, token: Token | string, onSaved: () => void): Promise<void> {
  if (await actions.send({ action: 'ban', token }, `Banned ${nameOf(token)}.`)) onSaved();
}

export function TeachForm(): JSX.Element {
  const page = usePage();
  const { state, actions, words } = page;
  const input = useRef<HTMLInputElement>(null);
  const withWord =
    (act: (page: Page, token: string, onSaved: () => void) => void) =>
    (event: Event): void => {
      event.preventDefault();
      const field = input.current;
      field?.focus();
      if (!field?.value.trim()) return;
      // The keys go back to answering.
      act(page, field.value.trim(), () => {
        field.value = '';
        (document.activeElement as HTMLElement | null)?.blur();
      });
    };
  return (
    <>
      <form class="teach" onSubmit={withWord(giveToClass)}>
        <input
          ref={input}
          type="text"
          aria-label="A word to teach"
          placeholder={state.inputs.texts > 0 ? 'Teach a word' : 'Teach a value, as column=value'}
          autocomplete="off"
        />
        <button type="submit">Give to a {words.one}</button>
        <button type="button" onClick={withWord(ban)}>
          Ban
        </button>
      </form>
      {state.hints.length > 0 && (
        <details open={state.hints.length <= HINTS_IN_VIEW}>
          <summary class="quiet">{counted(state.hints.length, 'word')} taught</summary>
          <div class="tokens">
            {state.hints.map(({ token, label }) => (
              <button
                type="button"
                key={nameOf(token)}
                class={`tag ${colourOf(state.keys, label)}`}
                title="Forget this hint"
                onClick={() => actions.send({ action: 'forget', token }, `Forgot ${nameOf(token)}.`)}
              >
                <bdi>{nameOf(token)}</bdi> → <bdi>{label ?? 'banned'}</bdi> ×
              </button>
            ))}
          </div>
        </details>
      )}
    </>
  );
}
