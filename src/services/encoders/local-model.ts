import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Embed } from '../../api/encoding.ts';
import { InputError, option } from '../../common/messages.ts';
import { clipped, quoted } from '../../common/wording.ts';

const PACKAGE = '@huggingface/transformers';

/** Texts in one pass of the model. More take more memory and no less time. */
const PASS_SIZE = 16;

type Extractor = (texts: string[], options: object) => Promise<{ tolist(): number[][] }>;

/** The little that is used of the package, which is optional and so cannot lend its own types. */
interface Transformers {
  readonly env: { cacheDir: string; remoteHost: string };
  pipeline(task: 'feature-extraction', model: string, options: object): Promise<Extractor>;
}

/** `model` is a hub name or the absolute path of a folder. Nothing is loaded until a text needs it. */
export function localModel(model: string, cacheRoot: string, onNote: (sentence: string) => void): Embed {
  let extract: Extractor | undefined;
  return async (texts) => {
    extract ??= await load(model, join(cacheRoot, 'models'), onNote);
    const vectors: number[][] = [];
    for (let start = 0; start < texts.length; start += PASS_SIZE) {
      const output = await extract(texts.slice(start, start + PASS_SIZE), { pooling: 'mean', normalize: true });
      vectors.push(...output.tolist());
    }
    return vectors;
  };
}

async function load(model: string, models: string, onNote: (sentence: string) => void): Promise<Extractor> {
  const { env, pipeline }: Transformers = await import(PACKAGE).catch((error) => {
    const fault = error.code === 'ERR_MODULE_NOT_FOUND' ? 'is not installed' : `does not load (${error.message})`;
    throw new InputError(
      `${option('embed')} runs a model with the package ${PACKAGE}, which ${fault}. Install it beside fewlabel, with -g if fewlabel is global:\n\n` +
        `  ONNXRUNTIME_NODE_INSTALL=skip npm install ${PACKAGE}\n\nOr name a service with ${option('embedUrl')}.`,
    );
  });
  env.cacheDir = models;
  if (process.env.HF_ENDPOINT) env.remoteHost = `${process.env.HF_ENDPOINT.replace(/\/+$/, '')}/`;
  const isFolder = existsSync(model);
  const kept = isFolder ? model : join(models, model);
  const wasKept = existsSync(join(kept, 'onnx', 'model.onnx'));
  if (!wasKept && !isFolder) onNote(`Downloading ${model} from ${env.remoteHost} to ${models}.`);
  // Quantised weights would make a text's vector depend on the others in its pass.
  return pipeline('feature-extraction', model, { dtype: 'fp32', local_files_only: isFolder }).catch((error: Error) => {
    const remedy = isFolder
      ? 'The folder needs whole copies of config.json, tokenizer.json, tokenizer_config.json and onnx/model.onnx.'
      : error.message === 'fetch failed'
        ? `${env.remoteHost} cannot be reached. Connect to the network, or give ${option('embed')} a folder that holds the model.`
        : wasKept
          ? `Its copy is damaged. Delete ${kept}, and it is downloaded again.`
          : 'Check the name. It must be a model with ONNX weights, such as Xenova/all-MiniLM-L6-v2.';
    throw new InputError(`Cannot load the model ${quoted(model)} (${clipped(error.message, 200)}). ${remedy}`);
  });
}
