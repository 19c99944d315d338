import { existsSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { readText } from '../../files/read.ts';
import { fileKind } from '../../files/reading/kind.ts';
import { jsonFormat } from '../../files/reading/whole-formats.ts';
import { stampOf } from '../../files/read.ts';
import { decodeWhole } from '../../platform/encoding.ts';
import { attempt } from '../../platform/errors.ts';
import { readFromGit } from '../../platform/git.ts';
import { memo } from '../../platform/memo.ts';
import { gitCommonFolder, gitFolder, worktreeTop } from '../../platform/repository.ts';
import { SECOND } from '../../platform/time.ts';
import { hasMailbox, isMailbox, isOutboxPath, marksMailbox, OUTBOX_PATHSPECS } from './mailboxes.ts';

// What a fetch has brought and no merge has yet put in the outboxes. It enters as a virtual file.

export const FETCHED_PATH = '@fetched-mail';

/** Carries the entries of a branch that the remote does not have, or will not take. */
export const MAIL_BRANCH = 'popcorn-mail';

const fetchedSchema = z.lazy(() =>
  z.array(
    z.object({
      path: z.string(),
      /** When it was committed. */
      at: z.number(),
      /** The remote's outbox, without the lines with which the local one begins too. */
      text: z.string(),
      linesBefore: z.int(),
    }),
  ),
);
export type FetchedOutbox = z.infer<typeof fetchedSchema>[number];

export const FETCHED = fileKind(FETCHED_PATH, jsonFormat(fetchedSchema));

function foldersFrom(folder: string): string[] {
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  const below = entries.filter((entry) => entry.isDirectory()).map(({ name }) => join(folder, name));
  return [folder, ...below.flatMap(foldersFrom)];
}

/** Changes with every fetch and every move of HEAD. Empty where there is no remote. It runs no program. */
export function fetchStamp(root: string): string {
  const top = worktreeTop(root);
  if (top === null) return '';
  const common = gitCommonFolder(top);
  const remotes = join(common, 'refs/remotes');
  const tables = join(common, 'reftable');
  if (!existsSync(remotes) && !existsSync(tables) && !existsSync(join(common, 'packed-refs'))) return '';
  const moved = [join(common, 'packed-refs'), join(gitFolder(top), 'logs/HEAD'), tables];
  return [...moved, ...foldersFrom(remotes)].map(stampOf).join(' ');
}

const MAX_VERSIONS = 100;

/** The newest version of each outbox on each remote branch that is not merged here. */
function unmergedVersions(root: string): { path: string; blob: string; at: number }[] {
  const format = ['--format=%x01%ct %S', '--raw', '-z', '--no-abbrev', '--no-renames', '--no-show-signature'];
  const commits = [
    '--full-history',
    '--topo-order',
    '--relative',
    '--ignore-missing',
    '--remotes',
    '--not',
    'HEAD',
  ];
  const log = readFromGit(root, ['log', ...format, ...commits, '--', ...OUTBOX_PATHSPECS]);
  const versions = new Map<string, { path: string; blob: string; at: number }>();
  for (const commit of log?.toString().split('\x01') ?? []) {
    const [, seconds, branch = ''] = /^(\d+) ([^\0]*)/.exec(commit) ?? [];
    for (const [, blob = '', path = ''] of commit.matchAll(/ (\w+) [AM]\0([^\0]+)/g)) {
      const key = `${branch}\n${path}`;
      if (isOutboxPath(path) && !versions.has(key)) {
        versions.set(key, { path, blob, at: Number(seconds) * SECOND });
      }
    }
  }
  return [...versions.values()].slice(0, MAX_VERSIONS);
}

export function withPlainLineEnds(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** What the remote's text adds. Where it does not continue the local one, the reader tells the entries apart. */
function beyond(local: string | null, remote: string): Pick<FetchedOutbox, 'text' | 'linesBefore'> | null {
  if (local?.startsWith(remote)) return null;
  if (!local?.endsWith('\n') || !remote.startsWith(local)) return { text: remote, linesBefore: 0 };
  return { text: remote.slice(local.length), linesBefore: local.split('\n').length - 1 };
}

const fetchedText = memo((root: string, stamp: string): string => {
  const outboxes = (stamp === '' ? [] : unmergedVersions(root)).flatMap(({ path, blob, at }) => {
    const bytes = readFromGit(root, ['cat-file', 'blob', blob]);
    if (!bytes || !(isMailbox(root, dirname(path)) || marksMailbox(path, decodeWhole(bytes)))) return [];
    const local = attempt(() => readText(root, path)) ?? null;
    const more = beyond(local && withPlainLineEnds(local), withPlainLineEnds(decodeWhole(bytes)));
    return more ? [{ path, at, ...more }] : [];
  });
  return JSON.stringify(outboxes);
});

/** Git runs only after a fetch, or a move of HEAD. */
export function fetchedMail(root: string): string {
  return fetchedText(root, fetchStamp(root));
}

/** Asked again only when there may be something new to read, because docs/ can be large. */
const hasMailboxAt = memo<[root: string, stamp: string], boolean>((root) => hasMailbox(root));

/** What the board needs from git, as a virtual file. A project with no mailbox never runs git for it. */
export function surveyMail(root: string): Record<string, string> {
  const stamp = fetchStamp(root);
  return { [FETCHED_PATH]: stamp !== '' && hasMailboxAt(root, stamp) ? fetchedText(root, stamp) : '[]' };
}
