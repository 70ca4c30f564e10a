import type { Embed } from '../../api/encoding.ts';
import { Failure, InputError, spell, templateOf } from '../../base/messages.ts';
import { withCache } from '../../io/services/encoders/encoder.ts';
import { inputOf } from '../../rule/kinds.ts';
import { hasColumns, type Rule } from '../../rule/rule.ts';
import { formatRule } from '../../rule/rule-json.ts';
import { reportingTo } from '../jobs/encoder.ts';
import type { Host } from '../jobs/host.ts';
import { executeChecked } from '../jobs/run-job.ts';
import type { JobName } from '../jobs/schemas.ts';
import { jobOptions, pythonName } from './client-options.ts';
import type { Conversation } from './conversation.ts';
import { fitEstimator } from './fit.ts';
import { predictions } from './predictions.ts';
import type { EngineEvent, JobRequest } from './protocol.ts';
import { pythonSpelling } from './python-spelling.ts';

const PROGRESS_INTERVAL_MS = 100;

/** Runs one job for a client. The last event that it sends is a result or an error. */
export async function serve(
  { job, prediction, options, files, source, encoder }: JobRequest,
  conversation: Conversation,
  send: (event: EngineEvent) => void,
): Promise<void> {
  const paths = Object.fromEntries(Object.entries(files).map(([name, { path }]) => [name, path]));
  const spelling = pythonSpelling(Object.values(paths), source?.name);
  const inPython = (text: string): string => spell(text, spelling).replace('run the same command', 'repeat the call');
  const phrase = (message: string): string =>
    Object.values(files).reduce((text, { path, name }) => text.replaceAll(path, () => name), inPython(message));
  const warned = new Set<string>();
  let lastProgress = 0;
  let opened: Promise<Embed> | undefined;
  function clientEmbed(): Embed | Promise<Embed> {
    const [plain, key]: [Embed, unknown] = [(texts) => conversation.embed(texts), encoder?.cacheKey];
    if (typeof key !== 'string') return plain;
    opened ??= withCache(plain, key, reportingTo(host));
    return opened;
  }
  const host: Host = {
    spelling,
    width: 100,
    client: {
      source: source ? { ...source, label: (asked, columns) => conversation.label(asked, columns) } : undefined,
      encoder: encoder ? { encoder: encoder.name, embed: async (texts) => (await clientEmbed())(texts) } : undefined,
      showPage: (text) => send({ event: 'page', text }),
    },
    note: (message) => send({ event: 'note', text: phrase(message) }),
    warn(warnings) {
      for (const text of warnings.map(phrase))
        if (warned.size < warned.add(text).size) send({ event: 'warning', text });
    },
    progress(message, now) {
      if (!now && Date.now() - lastProgress < PROGRESS_INTERVAL_MS) return;
      lastProgress = Date.now();
      send({ event: 'progress', text: phrase(typeof message === 'string' ? message : message()) });
    },
    write: () => Promise.reject(new Failure('The request names no file to write.')),
    untilInterrupted: (work) => work(conversation.signal),
    withCleanUp: (work) => work(),
  };
  try {
    if (prediction) {
      const result = await predictions(prediction, paths.file, host.client?.encoder?.embed, host);
      return send({ event: 'result', result, prose: '' });
    }
    const given = { ...jobOptions(job, options), ...paths };
    const {
      result,
      prose = '',
      warnings = [],
    } = await (job === 'fit' ? fitEstimator(given as never, host) : executeChecked(job as JobName, given, host));
    host.warn(warnings);
    // A client keeps a rule as the text of its file, and one that reads no column has no file.
    const learned = (result as { rule?: Rule }).rule;
    const rule = learned && hasColumns(inputOf(learned)) ? formatRule(learned) : undefined;
    send({ event: 'result', result: { ...result, rule, warnings: [...warned] }, prose: phrase(prose) });
  } catch (error) {
    const option = error instanceof Failure ? error.option && pythonName(error.option) : undefined;
    send({ event: 'error', isInput: error instanceof InputError, text: phrase(templateOf(error)), option });
  }
}
