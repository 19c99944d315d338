import { attempt, Refusal } from '../../platform/errors.ts';
import { readText } from '../../files/read.ts';
import { git, gitFileText, tryGit } from '../../platform/git.ts';
import { unique } from '../../platform/lists.ts';
import { count } from '../../platform/words.ts';
import { MAIL_BRANCH } from './fetched.ts';
import { isInMailbox, isOutboxPath, marksMailbox, OUTBOX_PATHSPECS } from './mailboxes.ts';
import { entriesIn, headerOf, missingFrom, type OutboxEntry } from './outbox.ts';

export interface Audit {
  /** Entries that were edited or deleted. */
  readonly violations: string[];
  readonly notes: string[];
}

function violationsBetween(
  earlier: readonly OutboxEntry[],
  later: readonly OutboxEntry[],
  file: string,
  where: string,
): string[] {
  const added = missingFrom(earlier, later);
  return missingFrom(later, earlier).map((entry) => {
    const wasEdited = added.some(({ stamp, subject }) => stamp === entry.stamp || subject === entry.subject);
    return `${file}: "${headerOf(entry)}" was ${wasEdited ? 'edited' : 'deleted'} ${where}`;
  });
}

/** Checks that every outbox has only ever been appended to, in history and in the working tree. */
export async function auditMailboxes(root: string, present: readonly string[]): Promise<Audit> {
  if (!(await tryGit(root, ['rev-parse', '--git-dir'])).ok) {
    throw new Refusal(`${root} is not in a git repository, so there is no history to audit.`);
  }
  const at = async (revision: string, file: string): Promise<OutboxEntry[]> => {
    const text = (await gitFileText(root, revision, file)) ?? '';
    // A mailbox that was deleted is known by what it held.
    return isInMailbox(root, file) || marksMailbox(file, text) ? entriesIn(text) : [];
  };
  const hasHistory = (await tryGit(root, ['rev-parse', '--verify', 'HEAD'])).ok;
  const logOptions = [
    '--full-history',
    '--reverse',
    '-m',
    '--no-renames',
    '--relative',
    '--name-only',
    '--format=%x00%h',
  ];
  const log = hasHistory ? await git(root, ['log', ...logOptions, '--', ...OUTBOX_PATHSPECS]) : '';
  const commits = log
    .split('\0')
    .slice(1)
    .map((record) => record.split('\n').filter(Boolean));

  const violations = new Map<string, string>();
  for (const [commit = '', ...files] of commits) {
    const parents = (await git(root, ['rev-parse', `${commit}^@`])).split('\n').filter(Boolean);
    for (const file of files.filter(isOutboxPath)) {
      for (const parent of parents) {
        // A merge repeats what a commit on its branch did, so each entry is reported where it first changed.
        for (const found of violationsBetween(await at(parent, file), await at(commit, file), file, '')) {
          if (!violations.has(found)) violations.set(found, `${found}in commit ${commit}`);
        }
      }
    }
  }

  const notes: string[] = [];
  const refs = await git(root, ['for-each-ref', '--format=%(refname)', `refs/remotes/*/${MAIL_BRANCH}`]);
  const mailBranches = refs.split('\n').filter(Boolean);
  const hasUpstream = (await tryGit(root, ['rev-parse', '--verify', '@{upstream}'])).ok;
  for (const file of unique([...present, ...commits.flatMap((record) => record.slice(1))]).filter(
    isOutboxPath,
  )) {
    const committed = await at('HEAD', file);
    const current = isInMailbox(root, file) ? entriesIn(attempt(() => readText(root, file)) ?? '') : [];
    for (const found of violationsBetween(committed, current, file, 'in the working tree')) {
      violations.set(found, found);
    }
    const uncommitted = missingFrom(committed, current).length;
    const upstream = hasUpstream ? await at('@{upstream}', file) : [];
    const synced = await Promise.all(mailBranches.map((branch) => at(branch, file)));
    const unpushed = missingFrom([...upstream, ...synced.flat()], committed).length;
    if (uncommitted > 0) notes.push(`${file}: ${count(uncommitted, 'entry', 'entries')} not yet committed`);
    if (unpushed > 0) {
      notes.push(
        `${file}: ${count(unpushed, 'entry', 'entries')} not yet pushed${hasUpstream ? '' : ' (this branch has no upstream)'}`,
      );
    }
  }
  return { violations: [...violations.values()], notes };
}
