import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { initTeam } from '../protocols/pairing/operations/init.ts';
import type { Thresholds } from '../platform/config.ts';
import { UserError } from '../platform/errors.ts';
import { delay, SECOND } from '../platform/time.ts';
import { AGENTS, Cast } from './cast.ts';
import { createRepository } from './repository.ts';
import { SCRIPT } from './script.ts';

const TEAM = 'causeway';
const CHECK_INBOXES_EVERY = 4;

export const DEMO_LABEL = 'scripted demo';

export interface Demo {
  readonly root: string;
  /** Short, so that an agent goes idle within the demo's minute. */
  readonly thresholds: Thresholds;
  /** Plays the rest of the script. */
  readonly play: () => Promise<void>;
}

/** The lead's keys are live, so a scene may find that its work is done already, or is no longer allowed. */
async function unlessRefused(step: Promise<unknown>): Promise<void> {
  await step.catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
  });
}

/** Sets the demo up in a scratch folder, which is removed when the process ends. */
export async function prepareDemo(speed: number): Promise<Demo> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'popcorn-demo-')));
  process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  // The verification is kept outside the project, and the demo must leave nothing in the user's own state.
  process.env.XDG_STATE_HOME = join(scratch, 'state');
  const root = join(scratch, TEAM);
  await createRepository(root);
  await initTeam(root, { name: TEAM, agents: AGENTS });
  const cast = new Cast({ root, team: TEAM });
  const playSecond = async (second: number): Promise<void> => {
    for (const scene of SCRIPT.filter(({ at }) => at === second)) {
      await unlessRefused(scene.play(cast));
      await unlessRefused(cast.settle());
    }
  };
  await playSecond(0);

  async function play(): Promise<void> {
    const started = performance.now();
    for (let second = 1; second <= (SCRIPT.at(-1)?.at ?? 0); second += 1) {
      await delay(started + (second * SECOND) / speed - performance.now());
      if (second % CHECK_INBOXES_EVERY === 0) await unlessRefused(cast.checkInboxes());
      await playSecond(second);
    }
  }
  return { root, thresholds: { idleMinutes: 0.3 / speed, staleMinutes: 2 / speed }, play };
}
