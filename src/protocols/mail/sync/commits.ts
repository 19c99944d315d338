import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { readText } from '../../../files/read.ts';
import { attempt } from '../../../platform/errors.ts';
import { git, gitFileText, gitNames, tryGit } from '../../../platform/git.ts';
import { unique } from '../../../platform/lists.ts';
import { listed } from '../../../platform/words.ts';
import { withPlainLineEnds } from '../fetched.ts';
import { isInMailbox, isOutboxPath, roleInMailbox } from '../mailboxes.ts';
import { entriesIn, missingFrom } from '../outbox.ts';

export const ATTRIBUTES = '.gitattributes';

/** An outbox is sent in one commit and kept in another, so a later pull meets two that both add to its end. */
export const KEEP_BOTH_SIDES = '*.md merge=union\n';

/** Whether the file belongs to the protocol, and is not just something that lies in a mailbox. */
export function isMailPath(root: string, path: string): boolean {
  if (!isInMailbox(root, path)) return false;
  const text = attempt(() => readText(root, path)) ?? '';
  return posix.basename(path) === ATTRIBUTES
    ? text.trim() === '' || text.includes(KEEP_BOTH_SIDES.trim())
    : roleInMailbox(path, text) !== null;
}

const OUR_SUBJECT = /^(Mail from .*|Set up the mailbox)$/;

/** Whether a sync made every commit in the range. Anybody else's is theirs to push, whatever it holds. */
export async function areAllOurs(root: string, range: string): Promise<boolean> {
  const messages = await gitNames(root, ['log', '-z', '--format=%B', range, '--']);
  return messages.every((message) => OUR_SUBJECT.test(message.trim()));
}

function messageFor(paths: readonly string[]): string {
  const handles = unique(paths.filter(isOutboxPath).map((path) => posix.basename(path, '.md')));
  return handles.length > 0 ? `Mail from ${listed(handles)}` : 'Set up the mailbox';
}

/** Commits these files and no others. What is staged stays staged. */
export async function commitOnly(root: string, paths: readonly string[]): Promise<void> {
  const literal = { GIT_LITERAL_PATHSPECS: '1' };
  const untracked = await gitNames(root, ['ls-files', '--others', '-z', '--', ...paths], literal);
  if (untracked.length > 0) await git(root, ['add', '--intent-to-add', '--', ...untracked], literal);
  try {
    await git(
      root,
      ['commit', '--quiet', '--only', '--no-gpg-sign', '-m', messageFor(paths), '--', ...paths],
      literal,
    );
  } catch (error) {
    if (untracked.length > 0) await tryGit(root, ['update-index', '--force-remove', '--', ...untracked]);
    throw error;
  }
}

/** The paths that the commits in a range touch, from the top of the repository, a list for each commit. */
export async function pathsByCommit(root: string, range: readonly string[]): Promise<string[][]> {
  const format = [
    '--format=%x01',
    '--name-only',
    '-z',
    '--cc',
    '--no-renames',
    '--no-relative',
    '--no-show-signature',
  ];
  const log = await git(root, ['log', ...format, ...range, '--']);
  return log
    .split('\x01')
    .slice(1)
    .map((commit) => commit.split(/[\0\n]/).filter(Boolean));
}

/** The remote's outbox with the entries that only ours has; null when it lacks none. */
export function withOurEntries(theirs: string | null, ours: string): string | null {
  if (theirs === null) return ours;
  const entries = entriesIn(ours);
  const missing = new Set(missingFrom(entriesIn(theirs), entries));
  if (missing.size === 0) return null;
  if (withPlainLineEnds(ours).startsWith(withPlainLineEnds(theirs))) return ours;
  // The same handle has written from another clone too.
  const lines = ours.split('\n');
  const texts = entries.flatMap((entry, index) => {
    const end = (entries[index + 1]?.line ?? lines.length + 1) - 1;
    return missing.has(entry)
      ? [
          `\n${lines
            .slice(entry.line - 1, end)
            .join('\n')
            .trimEnd()}\n`,
        ]
      : [];
  });
  return `${theirs}${theirs.endsWith('\n') ? '' : '\n'}${texts.join('')}`;
}

/** What `base` lacks of these files as HEAD has them. An outbox gains entries, and any other file is only added. */
export async function additionsTo(
  root: string,
  base: string | null,
  paths: readonly string[],
  own: readonly string[],
): Promise<Map<string, string>> {
  const additions = new Map<string, string>();
  for (const path of paths) {
    const ours = await gitFileText(root, 'HEAD', path);
    const theirs = base === null ? null : await gitFileText(root, base, path);
    const text =
      ours !== null && (theirs === null || own.includes(path)) ? withOurEntries(theirs, ours) : null;
    if (text !== null) additions.set(path, text);
  }
  return additions;
}

/** A commit on top of `base` that writes these files. It touches no branch, index or file of the user's. */
export async function commitOnTop(
  root: string,
  base: string | null,
  files: ReadonlyMap<string, string>,
): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), 'popcorn-'));
  const env = { GIT_INDEX_FILE: join(folder, 'index') };
  const whole = ['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false'];
  try {
    const prefix = await git(root, ['rev-parse', '--show-prefix']);
    if (base !== null) await git(root, [...whole, 'read-tree', base], env);
    for (const [path, text] of files) {
      const blob = await git(root, ['hash-object', '-w', '--no-filters', '--stdin'], {}, text);
      await git(
        root,
        [...whole, 'update-index', '--add', '--cacheinfo', `100644,${blob},${prefix}${path}`],
        env,
      );
    }
    const tree = await git(root, [...whole, 'write-tree'], env);
    return await git(root, [
      'commit-tree',
      tree,
      ...(base === null ? [] : ['-p', base]),
      '-m',
      messageFor([...files.keys()]),
    ]);
  } finally {
    attempt(() => rmSync(folder, { recursive: true }));
  }
}
