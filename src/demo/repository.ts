import { mkdirSync } from 'node:fs';
import { Batch } from '../files/batch.ts';
import { tryGit } from '../platform/git.ts';
import { STARTING_FILES } from './sources.ts';

/** With none of the user's settings, which could ask to sign a commit. Without git the demo plays on, and shows no code. */
async function git(root: string, args: readonly string[]): Promise<void> {
  const env = { GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null', XDG_CONFIG_HOME: root };
  await tryGit(root, args, env).catch(() => undefined);
}

export async function commitAll(root: string, author: string, subject: string): Promise<void> {
  const ownRepository = '--git-dir=.git';
  const email = `${author}@example.invalid`;
  const identity = ['-c', `user.name=${author}`, '-c', `user.email=${email}`];
  await git(root, [ownRepository, 'add', '--all']);
  await git(root, [
    ownRepository,
    ...identity,
    'commit',
    `--author=${author} <${email}>`,
    '--message',
    subject,
  ]);
}

export async function createRepository(root: string): Promise<void> {
  mkdirSync(root);
  const batch = new Batch(root);
  for (const [path, text] of Object.entries(STARTING_FILES)) batch.replace(path, text);
  batch.commit();
  await git(root, ['init']);
  await commitAll(root, 'lead', 'Add the tide table for March');
}
