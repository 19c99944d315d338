import http from 'node:http';
import https from 'node:https';
import { relative, sep } from 'node:path';
import * as z from 'zod/mini';
import { loadConfig } from '../../platform/config.ts';
import { errorCode, messageOf, Refusal } from '../../platform/errors.ts';
import { KB, LIMITS, MB } from '../../platform/limits.ts';
import { parseJson } from '../../platform/validate.ts';
import { excerpt } from '../../platform/words.ts';
import { packetWithFiles } from '../../protocols/loop/packet-files.ts';
import type { Job, Outcome } from '../../protocols/loop/job.ts';
import { whenStopped, type Limit } from '../../platform/program.ts';
import { Batch } from '../../files/batch.ts';
import { confined } from '../../files/confine.ts';

const replySchema = z.object({ files: z.array(z.object({ path: z.string(), content: z.string() })) });

const REPLY_FORMAT = {
  type: 'json_schema',
  json_schema: { name: 'files', schema: z.toJSONSchema(replySchema) },
};

const REPLY_RULES =
  'You have no tools. Reply with one JSON object and nothing else: {"files": [{"path": "relative/path", "content": "the whole new file"}]}. Each file that you return is written for you.';

function placeIn(folder: string, path: string): string {
  const place = relative(folder, confined(folder, path));
  if (place.toLowerCase().split(sep).includes('.git')) {
    throw new Refusal(`Cannot write ${path}: it belongs to git.`);
  }
  return place;
}

/** Writes all the files of a reply inside the worktree, or none of them and says why. */
function applyFiles({ folder, log }: Job, reply: string): string | null {
  // Small models wrap their JSON in a fence or a sentence.
  const { value } = parseJson(reply.slice(reply.indexOf('{'), reply.lastIndexOf('}') + 1), replySchema);
  if (value === null) {
    log(reply);
    return `llama's reply is not the list of files that was asked for: ${excerpt(reply, 200)}`;
  }
  try {
    const batch = new Batch(folder);
    for (const { path, content } of value.files) batch.replace(placeIn(folder, path), Buffer.from(content));
    batch.commit();
  } catch (error) {
    return `none of llama's files were written. ${messageOf(error)}`;
  }
  for (const { path } of value.files) log(`wrote ${path}`);
  return null;
}

/** A local model's context is small. */
const ROOM = { named: 48 * KB, others: 0 };

const completionSchema = z.object({
  choices: z.array(
    z.object({ finish_reason: z.nullish(z.string()), message: z.object({ content: z.nullish(z.string()) }) }),
  ),
  usage: z.optional(z.object({ prompt_tokens: z.number(), completion_tokens: z.number() })),
});

/** Not `fetch`, which gives up after five minutes without a reply: a local model can take longer. */
async function post(url: string, body: object, limit: Limit): Promise<string> {
  const stop = new AbortController();
  const cancel = whenStopped(limit, (cause) => stop.abort(cause));
  try {
    const response = await new Promise<http.IncomingMessage>((resolve, reject) => {
      // The variable from which llama-server takes the key that it wants.
      const key = process.env.LLAMA_API_KEY;
      const options = {
        method: 'POST',
        headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
        signal: stop.signal,
      };
      (url.startsWith('https:') ? https : http)
        .request(url, options, resolve)
        .on('error', reject)
        .end(JSON.stringify(body));
    });
    let text = '';
    for await (const chunk of response.setEncoding('utf8')) {
      text += String(chunk);
      if (text.length > LIMITS.fileBytes) throw new Error(`answered with over ${LIMITS.fileBytes / MB} MB`);
    }
    if (response.statusCode === 401) {
      throw new Error('wants a key. Set LLAMA_API_KEY to the one that it was started with');
    }
    if (response.statusCode !== 200) {
      throw new Error(`answered ${response.statusCode ?? 0}: ${excerpt(text, 300)}`);
    }
    return text;
  } catch (error) {
    if (stop.signal.aborted) throw new Error(String(stop.signal.reason), { cause: error });
    const code = errorCode(error);
    if (code === undefined) throw error;
    throw new Error(`cannot be reached (${code}). Start it, or set loop.llamaUrl in the config`, {
      cause: error,
    });
  } finally {
    cancel();
  }
}

/** A llama.cpp server. It only returns text, so we show it the project and write the files that it sends. */
export async function runLlama(job: Job): Promise<Outcome> {
  const url = `${loadConfig().loop.llamaUrl.replace(/(\/v1)?\/*$/, '')}/v1/chat/completions`;
  const messages = [
    { role: 'system', content: REPLY_RULES },
    { role: 'user', content: await packetWithFiles(job, ROOM) },
  ];
  let text: string;
  try {
    text = await post(url, { model: job.model, messages, response_format: REPLY_FORMAT }, job.limit);
  } catch (error) {
    return { failure: `the llama server at ${url} ${messageOf(error)}` };
  }
  const completion = parseJson(text, completionSchema).value;
  const [choice] = completion?.choices ?? [];
  if (!choice) return { failure: `the llama server's answer is no chat completion: ${excerpt(text, 300)}` };
  const usage = {
    inputTokens: completion?.usage?.prompt_tokens,
    outputTokens: completion?.usage?.completion_tokens,
  };
  const failure =
    choice.finish_reason === 'stop'
      ? applyFiles(job, choice.message.content ?? '')
      : `llama's reply was cut short (finish_reason ${choice.finish_reason ?? 'is missing'}), so nothing was written`;
  return { failure, usage };
}
