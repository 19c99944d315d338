import { posix } from 'node:path';
import { attempt, Refusal } from '../../platform/errors.ts';
import { Batch } from '../../files/batch.ts';
import { confined } from '../../files/confine.ts';
import { exists, namesIn, readText } from '../../files/read.ts';
import { agentKey, checkAgent } from '../names.ts';
import { normalScope } from '../holds/scope.ts';
import { holdsRules, mayBeMailbox } from './mailboxes.ts';
import { DEFAULT_MAILBOX, isRulesName } from './outbox.ts';
import { outboxText, pointerLine, readmeText } from './texts.ts';

export function checkHandle(typed: string): string {
  const handle = checkAgent(typed);
  if (isRulesName(handle)) {
    throw new Refusal(`${handle} cannot be a handle: that file holds the mailbox's rules.`);
  }
  return handle;
}

export function checkMailbox(root: string, typed: string): string {
  const path = normalScope(posix.isAbsolute(typed) ? posix.relative(root, typed) : typed);
  if (mayBeMailbox(path)) return path;
  throw new Refusal(
    `Nobody would find a mailbox at ${typed}. Use ${DEFAULT_MAILBOX}, or docs/AREA/comms for one area of work.`,
  );
}

const RULES_FILES = ['README.md', 'PROTOCOL.md'];

/** Where a mailbox has its rules, or is to have them. A README about something else stays its author's. */
export function rulesFileIn(root: string, mailbox: string): string {
  const present = namesIn(root, mailbox);
  const nameOf = (wanted: string): string =>
    present.find((name) => name.toLowerCase() === wanted.toLowerCase()) ?? wanted;
  const names = RULES_FILES.map(nameOf);
  const hasRules = (name: string): boolean =>
    holdsRules(attempt(() => readText(root, `${mailbox}/${name}`)) ?? '');
  const found = names.find(hasRules) ?? names.find((name) => !present.includes(name));
  if (found !== undefined) return found;
  throw new Refusal(
    `${mailbox} has a ${names.join(' and a ')} about something else. Choose another folder with --path.`,
  );
}

/** Some clients read AGENTS.md only where they find no file of their own, so one that we make imports it. */
const BOOTSTRAP_FILES = [
  { path: 'AGENTS.md', opening: '' },
  { path: 'CLAUDE.md', opening: '@AGENTS.md\n\n' },
  { path: 'GEMINI.md', opening: '@./AGENTS.md\n\n' },
];

function pointersFor(root: string, mailbox: string, rules: string): [path: string, text: string][] {
  // One of these is often a link to another, and must get the line only once.
  const files = new Map(BOOTSTRAP_FILES.map((file) => [confined(root, file.path), file]));
  return [...files.values()].flatMap(({ path, opening }): [string, string][] => {
    const text = readText(root, path);
    if (text?.includes(`${mailbox}/`)) return [];
    const gap = text?.trim() ? '\n' : '';
    return [[path, `${text === null ? opening : gap}${pointerLine(mailbox, rules)}\n`]];
  });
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
  const rules = rulesFileIn(root, mailbox);
  const additions = new Map<string, string>();
  if (!exists(root, `${mailbox}/${rules}`)) additions.set(`${mailbox}/${rules}`, readmeText(handles));
  for (const handle of handles.filter((each) => !present.includes(`${agentKey(each)}.md`))) {
    additions.set(`${mailbox}/${handle}.md`, outboxText(handle, rules));
  }
  for (const [path, text] of pointersFor(root, mailbox, rules)) additions.set(path, text);
  const batch = new Batch(root);
  for (const [path, text] of additions) batch.append(path, text);
  batch.commit();
  return [...additions.keys()];
}
