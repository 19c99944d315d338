import { cpSync, existsSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Batch } from '../../files/batch.ts';
import { shellWord } from '../../platform/words.ts';
import { agentLauncherPath, launcherBatch, launchFolder, pairFolder } from '../../protocols/launcher.ts';
import { forgetProject, formerRoot, noteProject } from '../../protocols/projects.ts';

/**
 * What starts a project's teams is kept by its path. After a rename this brings it along, and sends the
 * launchers that running agents still call on to the new ones.
 */
export function followMove(root: string): void {
  const former = formerRoot(root);
  if (former === null) return;
  const [from, to] = [launchFolder(former), launchFolder(root)];
  cpSync(from, to, { recursive: true });
  const batch = launcherBatch(root);
  const launchers = [agentLauncherPath(root), join(pairFolder(root), 'pair')].map((path) =>
    relative(to, path),
  );
  // Another project may have taken the old place.
  for (const name of existsSync(former) ? [] : launchers) {
    batch.include(
      new Batch('/').replace(join(from, name), `#!/bin/sh\nexec ${shellWord(join(to, name))} "$@"\n`, 0o755),
    );
  }
  batch.commit();
  noteProject(root);
  forgetProject(former);
}
