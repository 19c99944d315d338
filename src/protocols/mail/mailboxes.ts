import { posix } from 'node:path';
import { namesIn, readRange, withFile } from '../../files/read.ts';
import { blocksFormat } from '../../files/reading/blocks.ts';
import { fileKind, Selection } from '../../files/reading/kind.ts';
import { decodeWhole } from '../../platform/encoding.ts';
import { attempt } from '../../platform/errors.ts';
import { KB } from '../../platform/limits.ts';
import { DEFAULT_MAILBOX, entriesIn, isRulesName, POST_TYPES } from './outbox.ts';

// People keep press releases in docs/AREA/comms too. A folder is a mailbox only if it was set up as one.

const NAMED_AS_OUTBOXES = fileKind([`${DEFAULT_MAILBOX}/*.md`, 'docs/*/comms/*.md'], blocksFormat);

/** Outboxes, and the README beside them, which holds no entries. */
export const OUTBOXES: typeof NAMED_AS_OUTBOXES = { ...NAMED_AS_OUTBOXES, isIn: isMailbox };

/** What may be outboxes, as git is asked for them. */
export const OUTBOX_PATHSPECS = OUTBOXES.patterns.map((pattern) => `:(glob)${pattern}`);

export function mayBeMailbox(folder: string): boolean {
  return new Selection([OUTBOXES], null).match(`${folder}/README.md`) !== null;
}

/** By its name alone. */
export function isOutboxPath(path: string): boolean {
  return new Selection([OUTBOXES], null).match(path) !== null && !isRulesName(posix.basename(path, '.md'));
}

export function holdsRules(text: string): boolean {
  return /ACTION.REQUESTED/i.test(text) || (/\boutbox/i.test(text) && /\b(agent|handle)s?\b/i.test(text));
}

/** The line with which an outbox starts: it says what the file is, or sends its reader to the rules. */
function isPointer(text: string): boolean {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  return lines.length <= 3 && text.length <= 400 && /\b(outbox|readme|protocol\.md)\b/i.test(text);
}

const TYPED_HEADER = new RegExp(
  `^.{0,12}\\d{4}-\\d\\d?-\\d\\d?[\\sT]+\\d\\d?:\\d\\d.{0,16}?\\b(${POST_TYPES.join('|').replace('-', '.')})\\b`,
  'im',
);

/** Whether this file shows that its folder is a mailbox. */
export function marksMailbox(path: string, text: string): boolean {
  if (posix.dirname(path) === DEFAULT_MAILBOX) return true;
  if (isRulesName(posix.basename(path, '.md'))) return holdsRules(text);
  return (
    (isPointer(text) && /\boutbox/i.test(text)) || (TYPED_HEADER.test(text) && entriesIn(text).length > 0)
  );
}

/** What a file in a mailbox is to the protocol. Anything else that lies there is somebody's own. */
export function roleInMailbox(path: string, text: string): 'rules' | 'outbox' | 'empty outbox' | null {
  if (isRulesName(posix.basename(path, '.md'))) return holdsRules(text) ? 'rules' : null;
  if (entriesIn(text).length > 0) return 'outbox';
  return text.trim() === '' || isPointer(text) ? 'empty outbox' : null;
}

/** Every hook asks this, so a folder of the user's is only sampled. */
const SAMPLE = { files: 20, bytes: 16 * KB };

export function isMailbox(root: string, folder: string): boolean {
  if (folder === DEFAULT_MAILBOX) return true;
  if (!mayBeMailbox(folder)) return false;
  const startOf = (path: string): string =>
    attempt(() => withFile(root, path, ({ fd }) => decodeWhole(readRange(fd, 0, SAMPLE.bytes)))) ?? '';
  const isRules = (name: string): number => Number(isRulesName(posix.basename(name, '.md')));
  return namesIn(root, folder)
    .filter((name) => name.endsWith('.md'))
    .sort((a, b) => isRules(b) - isRules(a))
    .slice(0, SAMPLE.files)
    .some((name) => marksMailbox(`${folder}/${name}`, startOf(`${folder}/${name}`)));
}

/** Whether the path is one of a mailbox's Markdown files, or its attributes. */
export function isInMailbox(root: string, path: string): boolean {
  return /\/comms\/([^/]+\.md|\.gitattributes)$/.test(path) && isMailbox(root, posix.dirname(path));
}

/** The Markdown files of every mailbox. */
export function mailboxFiles(root: string): string[] {
  return [...new Selection([OUTBOXES], null).find(root).keys()];
}

export function hasMailbox(root: string): boolean {
  return mailboxFiles(root).length > 0;
}
