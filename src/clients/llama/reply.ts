import { relative, sep } from 'node:path';
import * as z from 'zod/mini';
import { messageOf, Refusal } from '../../platform/errors.ts';
import { Batch } from '../../files/batch.ts';
import { confined } from '../../files/confine.ts';
import { parseJson } from '../../platform/validate.ts';
import { excerpt } from '../../platform/words.ts';
import type { Job } from '../../protocols/loop/job.ts';

const replySchema = z.object({ files: z.array(z.object({ path: z.string(), content: z.string() })) });

export const REPLY_FORMAT = {
  type: 'json_schema',
  json_schema: { name: 'files', schema: z.toJSONSchema(replySchema) },
};

export const REPLY_RULES =
  'You have no tools. Reply with one JSON object and nothing else: {"files": [{"path": "relative/path", "content": "the whole new file"}]}. Each file that you return is written for you.';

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
