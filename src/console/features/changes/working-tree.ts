import { useEffect } from 'react';
import { SECOND } from '../../../platform/time.ts';
import { NOTHING_UNSAVED, UNSAVED_PATH } from '../../../protocols/code/files.ts';
import { requestsIn, unsavedText } from '../../../protocols/code/operations/unsaved.ts';
import type { LiveSource } from '../../source.ts';
import { useUi } from '../../ui.ts';

const LOOK_EVERY = 1.5 * SECOND;
/** Where git is slow, it runs for no more than about this share of the time. */
const MAX_BUSY = 0.2;

/** Gives the way to stop. */
function followWorkingTree(live: LiveSource): () => void {
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  async function look(): Promise<void> {
    const startedAt = performance.now();
    const { root, files } = live;
    const unsaved = await unsavedText(root, files, requestsIn({ root, team: files.team }));
    if (isStopped) return;
    live.supply({ [UNSAVED_PATH]: unsaved });
    const took = performance.now() - startedAt;
    timer = setTimeout(() => void look(), Math.max(LOOK_EVERY, took / MAX_BUSY));
  }
  void look();
  return () => {
    isStopped = true;
    clearTimeout(timer);
    live.supply({ [UNSAVED_PATH]: NOTHING_UNSAVED });
  };
}

/** While code is on the screen, it includes what has changed since the last snapshot. */
export function useWorkingTree(): void {
  const { live } = useUi().source;
  useEffect(() => (live ? followWorkingTree(live) : undefined), [live]);
}
