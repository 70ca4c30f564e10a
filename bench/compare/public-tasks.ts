// Four public tasks that were left out of tuning, as their makers publish them on GitHub. docs/benchmarks.md credits them.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { randomStream, shuffle } from '../../src/base/math/random.ts';
import { proxiedFetch } from '../../src/io/services/transport.ts';
import type { Task } from '../labels/tasks.ts';

export const GITHUB = 'https://raw.githubusercontent.com';
const MOST_ROWS = 6000;

/** A task is one file of texts and labels with a tab between them, or a file of each. A commit fixes their content. */
export const PUBLIC_TASKS = {
  stackoverflow_titles: {
    folder: 'jacoxu/StackOverflow/7c207f51e649fff9e4736610b9d44431bb7ccf00/rawText',
    files: ['title_StackOverflow.txt', 'label_StackOverflow.txt'],
  },
  tweet_emotion: {
    folder: 'cardiffnlp/tweeteval/4fbd22cd78421f05b1ecdb4fc5725bc7a7bd8f66/datasets/emotion',
    files: ['train_text.txt', 'train_labels.txt'],
  },
  reviews_id: {
    folder: 'IndoNLP/indonlu/ce728f6926a36174b9923dfe49d6a6839b6e9bb7/dataset/smsa_doc-sentiment-prosa',
    files: ['train_preprocess.tsv'],
  },
  offensive_de: {
    folder: 'uds-lsv/GermEval-2018-Data/9877472d39523effd54cd079b4c61157ed141508',
    files: ['germeval2018.training.txt'],
  },
};

async function textAt(origin: string, path: string): Promise<string> {
  if (!/^https?:/.test(origin)) return readFile(join(origin, path), 'utf8');
  const response = await proxiedFetch()(`${origin}/${path}`);
  if (!response.ok) throw new Error(`${origin}/${path} answered with status ${response.status}.`);
  return response.text();
}

/** `origin` is an address, or a folder that is laid out as GitHub's addresses are. */
export async function fetchTask(name: keyof typeof PUBLIC_TASKS, origin: string): Promise<Task> {
  const { folder, files } = PUBLIC_TASKS[name];
  const contents = await Promise.all(files.map((file) => textAt(origin, `${folder}/${file}`)));
  const [lines, labels] = contents.map((content) => content.trimEnd().split(/\r?\n/));
  if (labels && labels.length !== lines.length) throw new Error(`The texts and labels of ${name} do not pair up.`);
  const pairs = lines.map((line, at) => (labels ? [line, labels[at]] : line.split('\t')));
  const kept = shuffle(pairs, randomStream(name)).slice(0, MOST_ROWS);
  return { columns: ['text'], cells: kept.map(([text]) => [text]), labels: kept.map(([, label]) => label) };
}
