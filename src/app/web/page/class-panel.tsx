import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { capitalised } from '../../../base/wording.ts';
import { classKey } from '../../../rule/class-spelling.ts';
import { colourOf, usePage } from './actions.ts';

export function ClassPanel(): JSX.Element {
  const { state, words } = usePage();
  return (
    <section aria-label={capitalised(words.many)}>
      <p class="quiet">
        Change a name to rename that {words.one} in all your answers. Give it another {words.one}'s name to merge the
        two. Undo takes either back.
      </p>
      {state.classes.map((name) => (
        <ClassForm key={name} name={name} />
      ))}
    </section>
  );
}

function ClassForm({ name }: { name: string }): JSX.Element {
  const { state, actions } = usePage();
  const [typed, setTyped] = useState(name);
  const to = typed.trim();
  const other = state.classes.find((one) => one !== name && classKey(one) === classKey(to));
  function submit(event: Event): void {
    event.preventDefault();
    if (to !== name)
      actions.send(
        { action: 'rename', from: name, to },
        other ? `Merged ${name} into ${other}.` : `Renamed ${name} to ${to}.`,
      );
  }
  return (
    <form class={`teach rule-class ${colourOf(state.keys, name)}`} onSubmit={submit}>
      <input
        type="text"
        aria-label={`The name of ${name}`}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      {to !== name && to !== '' && <button type="submit">{other ? `Merge into ${other}` : 'Rename'}</button>}
    </form>
  );
}
