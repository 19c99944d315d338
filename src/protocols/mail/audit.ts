import { attempt, Refusal } from '../../platform/errors.ts';
import { readText } from '../../files/read.ts';
import { git, gitFileText, tryGit } from '../../platform/git.ts';
import { unique } from '../../platform/lists.ts';
import { blocksFormat } from '../../files/reading/blocks.ts';
import { virtualWrite } from '../../files/reading/change.ts';
import { Selection } from '../../files/reading/kind.ts';
import { count } from '../../platform/words.ts';
import { headerOf, OUTBOXES, readOutbox, type OutboxEntry } from './outbox.ts';

export interface Audit {
  /** Entries that were edited or deleted. */
  readonly violations: string[];
  readonly notes: string[];
}

const PATHS = OUTBOXES.patterns.map((pattern) => `:(glob)${pattern}`);

function entriesIn(text: string | null | undefined): OutboxEntry[] {
  return readOutbox(blocksFormat.read(null, virtualWrite('', text ?? ''))).entries;
}

/** What an entry says, apart from blank lines and line ends, which editors and git change. */
function content(entry: OutboxEntry): string {
  return JSON.stringify([
    headerOf(entry),
    entry.re,
    entry.to,
    entry.files,
    entry.body.replace(/\n+(-{3,}$)?/g, '\n').trim(),
  ]);
}

function missingFrom(later: readonly OutboxEntry[], earlier: readonly OutboxEntry[]): OutboxEntry[] {
  const left = new Map<string, number>();
  for (const entry of later) left.set(content(entry), (left.get(content(entry)) ?? 0) + 1);
  return earlier.filter((entry) => {
    const copies = left.get(content(entry)) ?? 0;
    left.set(content(entry), copies - 1);
    return copies <= 0;
  });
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
  const isOutbox = (path: string): boolean =>
    new Selection([OUTBOXES], null).match(path) !== null && !/\/readme\.md$/i.test(path);
  const at = async (revision: string, file: string): Promise<OutboxEntry[]> =>
    entriesIn(await gitFileText(root, revision, file));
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
  const log = hasHistory ? await git(root, ['log', ...logOptions, '--', ...PATHS]) : '';
  const commits = log
    .split('\0')
    .slice(1)
    .map((record) => record.split('\n').filter(Boolean));

  const violations = new Map<string, string>();
  for (const [commit = '', ...files] of commits) {
    const parents = (await git(root, ['rev-parse', `${commit}^@`])).split('\n').filter(Boolean);
    for (const file of files.filter(isOutbox)) {
      for (const parent of parents) {
        // A merge repeats what a commit on its branch did, so each entry is reported where it first changed.
        for (const found of violationsBetween(await at(parent, file), await at(commit, file), file, '')) {
          if (!violations.has(found)) violations.set(found, `${found}in commit ${commit}`);
        }
      }
    }
  }

  const notes: string[] = [];
  const hasUpstream = (await tryGit(root, ['rev-parse', '--verify', '@{upstream}'])).ok;
  for (const file of unique([...present, ...commits.flatMap((record) => record.slice(1))]).filter(isOutbox)) {
    const [committed, current] = [await at('HEAD', file), entriesIn(attempt(() => readText(root, file)))];
    for (const found of violationsBetween(committed, current, file, 'in the working tree')) {
      violations.set(found, found);
    }
    const uncommitted = missingFrom(committed, current).length;
    const unpushed = missingFrom(hasUpstream ? await at('@{upstream}', file) : [], committed).length;
    if (uncommitted > 0) notes.push(`${file}: ${count(uncommitted, 'entry', 'entries')} not yet committed`);
    if (unpushed > 0) {
      notes.push(
        `${file}: ${count(unpushed, 'entry', 'entries')} not yet pushed${hasUpstream ? '' : ' (this branch has no upstream)'}`,
      );
    }
  }
  return { violations: [...violations.values()], notes };
}
