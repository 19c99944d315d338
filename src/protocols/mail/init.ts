import { posix } from 'node:path';
import { Refusal } from '../../platform/errors.ts';
import { Batch } from '../../files/batch.ts';
import { confined } from '../../files/confine.ts';
import { exists, namesIn, readText } from '../../files/read.ts';
import { Selection } from '../../files/reading/kind.ts';
import { agentKey, checkAgent } from '../names.ts';
import { normalScope } from '../holds/scope.ts';
import { DEFAULT_MAILBOX, OUTBOXES } from './outbox.ts';
import { outboxText, pointerLine, readmeText } from './texts.ts';

const BOOTSTRAP_FILES = ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md'];

export function checkHandle(typed: string): string {
  const handle = checkAgent(typed);
  if (/^(readme|protocol(_template)?)$/i.test(handle)) {
    throw new Refusal(`${handle} cannot be a handle: that file holds the mailbox's rules.`);
  }
  return handle;
}

export function checkMailbox(root: string, typed: string): string {
  const path = normalScope(posix.isAbsolute(typed) ? posix.relative(root, typed) : typed);
  if (new Selection([OUTBOXES], null).match(`${path}/README.md`)) return path;
  throw new Refusal(
    `Nobody would find a mailbox at ${typed}. Use ${DEFAULT_MAILBOX}, or docs/AREA/comms for one area of work.`,
  );
}

/** Adds whatever a mailbox lacks, and gives the paths that were written. */
export function initMailbox(
  root: string,
  typedHandles: readonly string[],
  typedPath = DEFAULT_MAILBOX,
): string[] {
  const mailbox = checkMailbox(root, typedPath);
  const handles = [
    ...new Map(typedHandles.map(checkHandle).map((handle) => [agentKey(handle), handle])).values(),
  ];
  const present = namesIn(root, mailbox).map(agentKey);
  const additions = new Map<string, string>();
  if (!exists(root, `${mailbox}/README.md`)) additions.set(`${mailbox}/README.md`, readmeText(handles));
  for (const handle of handles) {
    if (!present.includes(`${agentKey(handle)}.md`)) {
      additions.set(`${mailbox}/${handle}.md`, outboxText(handle));
    }
  }

  // One of these is often a link to another, and must get the line only once.
  for (const name of new Map(BOOTSTRAP_FILES.map((each) => [confined(root, each), each])).values()) {
    const text = readText(root, name) ?? '';
    if (!text.includes(`${mailbox}/`)) {
      additions.set(name, `${text.trim() === '' ? '' : '\n'}${pointerLine(mailbox)}\n`);
    }
  }
  const batch = new Batch(root);
  for (const [path, text] of additions) batch.append(path, text);
  batch.commit();
  return [...additions.keys()];
}
