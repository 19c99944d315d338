import { mkdirSync } from 'node:fs';
import { execa } from 'execa';
import { Batch } from '../files/batch.ts';
import { gitEnvironment } from '../protocols/code/capture/environment.ts';
import { STARTING_FILES } from './sources.ts';

/** With none of the user's settings, which could ask to sign a commit. Without git the demo plays on, and shows no code. */
async function git(root: string, args: readonly string[]): Promise<void> {
  const env = { PATH: gitEnvironment().PATH, GIT_CONFIG_NOSYSTEM: '1' };
  await execa('git', args, { cwd: root, env, extendEnv: false, stdio: 'ignore', reject: false });
}

export async function commitAll(root: string, author: string, subject: string): Promise<void> {
  const ownRepository = '--git-dir=.git';
  const identity = ['-c', `user.name=${author}`, '-c', `user.email=${author}@example.invalid`];
  await git(root, [ownRepository, 'add', '--all']);
  await git(root, [ownRepository, ...identity, 'commit', '--message', subject]);
}

export async function createRepository(root: string): Promise<void> {
  mkdirSync(root);
  const batch = new Batch(root);
  for (const [path, text] of Object.entries(STARTING_FILES)) batch.replace(path, text);
  batch.commit();
  await git(root, ['init']);
  await commitAll(root, 'lead', 'Add the tide table for March');
}
