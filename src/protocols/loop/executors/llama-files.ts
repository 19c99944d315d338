import { relative, sep } from 'node:path';
import * as z from 'zod/mini';
import { attempt, messageOf, Refusal } from '../../../system/errors.ts';
import { Batch } from '../../../system/files/batch.ts';
import { confined } from '../../../system/files/confine.ts';
import { readText } from '../../../system/files/read.ts';
import { KB } from '../../../system/limits.ts';
import { parseJson } from '../../../system/validate.ts';
import { excerpt } from '../../../system/words.ts';
import { fenced } from '../markdown.ts';
import type { Job } from './executor.ts';

const replySchema = z.object({ files: z.array(z.object({ path: z.string(), content: z.string() })) });

export const REPLY_FORMAT = {
  type: 'json_schema',
  json_schema: { name: 'files', schema: z.toJSONSchema(replySchema) },
};

export const REPLY_RULES =
  'You have no tools. Reply with one JSON object and nothing else: {"files": [{"path": "relative/path", "content": "the whole new file"}]}. Each file that you return is written for you.';

// A local model's context is small.
const MOST_NAMES = 300;
const MOST_CONTENT = 48 * KB;

/** The names of the project's files, and the text of those that the packet mentions. */
export async function projectContext({ listFiles, folder, packet }: Job): Promise<string> {
  const paths = await listFiles();
  const parts = ['## Files in the project', fenced(paths.slice(0, MOST_NAMES).join('\n'))];
  let room = MOST_CONTENT;
  for (const path of paths.filter((each) => packet.includes(each))) {
    const text = attempt(() => readText(folder, path)) ?? '';
    if (text.includes('\0') || packet.includes(text.trim())) continue;
    const fits = text.length <= room;
    parts.push(`## ${path}`, fits ? fenced(text) : 'Too long to show. Do not replace it.');
    if (fits) room -= text.length;
  }
  return parts.join('\n\n');
}

function placeIn(folder: string, path: string): string {
  const place = relative(folder, confined(folder, path));
  if (place.toLowerCase().split(sep).includes('.git')) {
    throw new Refusal(`Cannot write ${path}: it belongs to git.`);
  }
  return place;
}

/** Writes all the files of a reply inside the worktree, or none of them and says why. */
export function applyFiles({ folder, log }: Job, reply: string): string | null {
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
