import * as z from 'zod/mini';
import { configPath, readUserJson } from '../../platform/config.ts';
import { attempt } from '../../platform/errors.ts';
import { worktreeTop } from '../../platform/repository.ts';

export const AVAILABILITIES = ['on', 'off', 'outside_git'] as const;
export type Availability = (typeof AVAILABILITIES)[number];

const settingSchema = z.object({ snapshots: z.optional(z.boolean()) });

/** A mistake elsewhere in the config does not stop snapshots. A config that cannot be read may forbid them, and does. */
function isSwitchedOn(): boolean {
  return attempt(() => readUserJson(configPath(), settingSchema)?.snapshots !== false) ?? false;
}

export function availabilityIn(root: string): Availability {
  if (worktreeTop(root) === null) return 'outside_git';
  return isSwitchedOn() ? 'on' : 'off';
}

export const WHY_NO_CODE: Record<Exclude<Availability, 'on'>, string> = {
  off: 'There is no code to show: snapshots are turned off in the config.',
  outside_git: 'There is no code to show: this project is not in a git repository.',
};
