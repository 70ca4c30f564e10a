import { render } from 'preact';
import { App } from './app.tsx';
import { watchGestures } from './gestures.ts';

watchGestures();
render(<App />, document.getElementById('app') as HTMLElement);
