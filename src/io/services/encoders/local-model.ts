import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Embed } from '../../../api/encoding.ts';
import { InputError, option } from '../../../base/messages.ts';
import { clipped, quoted } from '../../../base/wording.ts';
import { proxyFor } from '../proxy.ts';

const PACKAGE = '@huggingface/transformers';

/** Texts in one pass of the model. More take more memory and no less time. */
const PASS_SIZE = 16;
/** Nearly every sentence encoder takes so many tokens, and a tokeniser's own limit is often missing or absurd. */
const MOST_TOKENS = 512;

interface Tensor {
  normalize(power: number, dimension: number): Tensor;
  tolist(): number[][];
}

interface Model {
  (inputs: object): Promise<Record<string, Tensor | undefined>>;
  readonly config: { readonly max_position_embeddings?: number; readonly model_type?: string };
}

/** The little that is used of the package, which is optional and so cannot lend its own types. */
interface Transformers {
  readonly env: { cacheDir: string; remoteHost: string; logLevel: number; fetch: unknown };
  readonly LogLevel: { readonly NONE: number };
  readonly AutoModel: { from_pretrained(model: string, options: object): Promise<Model> };
  readonly AutoTokenizer: {
    from_pretrained(
      model: string,
      options: object,
    ): Promise<(texts: string[], options: object) => { attention_mask: Tensor }>;
  };
  mean_pooling(tokens: Tensor, mask: Tensor): Tensor;
}

/** `model` is a hub name or the absolute path of a folder. Nothing is loaded until a text needs it. */
export function localModel(model: string, cacheRoot: string, onNote: (sentence: string) => void): Embed {
  let encode: Embed | undefined;
  return async (texts) => {
    encode ??= await load(model, join(cacheRoot, 'models'), onNote);
    const vectors: ArrayLike<number>[] = [];
    for (let start = 0; start < texts.length; start += PASS_SIZE)
      vectors.push(...(await encode(texts.slice(start, start + PASS_SIZE))));
    return vectors;
  };
}

async function configuredPackage(models: string): Promise<Transformers> {
  const transformers: Transformers = await import(PACKAGE).catch((error) => {
    const fault = error.code === 'ERR_MODULE_NOT_FOUND' ? 'is not installed' : `does not load (${error.message})`;
    // Without -P, npm adds nothing in a clone, where the package is an optional peer. Its scripts only fetch GPU libraries.
    throw new InputError(
      `${option('embed')} runs a model with the package ${PACKAGE}, which ${fault}. Install it beside fewlabel, with -g if fewlabel is global:\n\n` +
        `  npm install -P --ignore-scripts ${PACKAGE}\n\nOr name a service with ${option('embedUrl')}.`,
    );
  });
  const [{ env, LogLevel }, { HF_ENDPOINT, HF_TOKEN }] = [transformers, process.env];
  const send = (await import('../transport.ts')).proxiedFetch();
  env.cacheDir = models;
  env.logLevel = LogLevel.NONE;
  if (HF_ENDPOINT) env.remoteHost = `${HF_ENDPOINT.replace(/\/+$/, '')}/`;
  env.fetch = async (url: string, init: RequestInit = {}): Promise<Response> => {
    const headers = new Headers(init.headers);
    // The package sends the token only to the public hub, and not to a mirror that the user has named.
    if (HF_TOKEN && String(url).startsWith(env.remoteHost)) headers.set('authorization', `Bearer ${HF_TOKEN}`);
    const { body, status, headers: got } = await send(url, { ...init, headers: [...headers] });
    return new Response(body as ReadableStream | null, { status, headers: [...got] });
  };
  return transformers;
}

async function load(name: string, models: string, onNote: (sentence: string) => void): Promise<Embed> {
  const { env, AutoModel, AutoTokenizer, mean_pooling } = await configuredPackage(models);
  const [isFolder, isOffline] = [existsSync(name), /^(?:1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? '')];
  const kept = isFolder ? name : join(models, name);
  const wasKept = existsSync(join(kept, 'onnx', 'model.onnx'));
  if (!wasKept && !isFolder && isOffline)
    throw new InputError(
      `HF_HUB_OFFLINE is set, and there is no copy of ${quoted(name)} in ${models}. Unset it for one run, or give ${option('embed')} a folder that holds the model.`,
    );
  if (!wasKept && !isFolder) {
    // A proxy that cannot be used is refused now, since within a download it would look like an outage.
    if (URL.canParse(env.remoteHost)) proxyFor(new URL(env.remoteHost));
    onNote(`Downloading ${name} from ${env.remoteHost} to ${models}.`);
  }

  function refuse(error: Error): never {
    const remedy = isFolder
      ? 'The folder needs whole copies of config.json, tokenizer.json, tokenizer_config.json and the files in onnx.'
      : error.message === 'fetch failed'
        ? `${env.remoteHost} cannot be reached. Connect to the network, or give ${option('embed')} a folder that holds the model.`
        : /unauthori[sz]ed|forbidden/i.test(error.message)
          ? 'Check the name. If the model is private or gated, set HF_TOKEN.'
          : wasKept && /protobuf|json|parsing/i.test(error.message)
            ? `Its copy is damaged. Delete ${kept}, and it is downloaded again.`
            : 'Check the name. It must be a model with ONNX weights, such as Xenova/all-MiniLM-L6-v2.';
    throw new InputError(`Cannot load the model ${quoted(name)} (${clipped(error.message, 200)}). ${remedy}`);
  }

  // Quantised weights would make a text's vector depend on the others in its pass.
  const options = { dtype: 'fp32', local_files_only: isFolder || isOffline, session_options: { logSeverityLevel: 4 } };
  const model = await AutoModel.from_pretrained(name, options)
    .catch((error) =>
      // A large model keeps its weights in a second file, and its settings do not always say so.
      /onnx_data|external data/i.test(error.message)
        ? AutoModel.from_pretrained(name, { ...options, use_external_data_format: true })
        : Promise.reject(error),
    )
    .catch(refuse);
  const tokenise = await AutoTokenizer.from_pretrained(name, options).catch(refuse);
  const { max_position_embeddings: positions = Infinity, model_type: type = '' } = model.config;
  // These families count positions from 2.
  const max_length = Math.min(MOST_TOKENS, positions - (/roberta|mpnet|camembert/.test(type) ? 2 : 0));

  return async (texts) => {
    const inputs = tokenise(texts, { padding: true, truncation: true, max_length });
    const outputs = await model(inputs).catch((error) => {
      throw new InputError(
        `The model ${quoted(name)} does not run (${clipped(error.message, 200)}). Name another with ${option('embed')}.`,
      );
    });
    const tokens = outputs.last_hidden_state ?? outputs.token_embeddings;
    const vectors = outputs.sentence_embedding ?? (tokens && mean_pooling(tokens, inputs.attention_mask));
    if (vectors === undefined)
      throw new InputError(
        `The model ${quoted(name)} gives no vectors. Name a sentence encoder with ${option('embed')}.`,
      );
    return vectors.normalize(2, -1).tolist();
  };
}
