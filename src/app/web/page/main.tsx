import { render } from 'preact';
import { App } from './app.tsx';
import { StartScreen } from './start/start-screen.tsx';

const root = document.getElementById('app') as HTMLElement;
render(root.dataset.view === 'start' ? <StartScreen /> : <App />, root);
