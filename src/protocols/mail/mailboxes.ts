import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { namesIn } from '../../files/read.ts';
import { readSaved, save, stampOf } from '../../files/saved-result.ts';
import { CONSOLE_FOLDER } from '../../platform/project.ts';
import { MINUTE } from '../../platform/time.ts';
import { DEFAULT_MAILBOX } from './outbox.ts';

const SAVED = { name: 'mailboxes', schema: z.array(z.string()) };
const QUICK_TO_SEARCH = 200;

/** A mailbox that is made by hand in an old folder of docs/ leaves no mark on docs/ itself, so the list also ages. */
function docsStamp(root: string): string {
  return `${stampOf(join(root, 'docs'))} ${Math.floor(Date.now() / MINUTE)}`;
}

function searchDocs(root: string, areas: readonly string[]): string[] {
  return areas
    .filter((area) => !area.startsWith('.') && existsSync(`${root}/docs/${area}/comms`))
    .map((area) => `docs/${area}/comms`);
}

/** For hooks, whose cost must not grow with docs/. Where that is large, the list may be a minute old. */
function mailboxesInDocs(root: string): string[] {
  if (!existsSync(join(root, 'docs'))) return [];
  const stamp = docsStamp(root);
  const saved = readSaved(root, SAVED, stamp);
  if (saved) return saved;
  const areas = namesIn(root, 'docs');
  const found = searchDocs(root, areas);
  // A project that uses no protocol gets no folder of ours for this.
  const mayWrite = found.length > 0 || existsSync(join(root, CONSOLE_FOLDER));
  if (areas.length > QUICK_TO_SEARCH && mayWrite) save(root, SAVED, stamp, found);
  return found;
}

/** The Markdown files of every mailbox. */
export function mailboxFiles(root: string): string[] {
  return [DEFAULT_MAILBOX, ...mailboxesInDocs(root)].flatMap((mailbox) =>
    namesIn(root, mailbox)
      .filter((name) => name.endsWith('.md') && !name.startsWith('.'))
      .map((name) => `${mailbox}/${name}`),
  );
}

export function hasMailbox(root: string): boolean {
  return mailboxFiles(root).length > 0;
}
