import { join } from 'node:path';
import * as z from 'zod/mini';
import { withFile } from '../../files/read.ts';
import { loadFiles } from '../../files/reading/load.ts';
import { readSaved, save, stampOf } from '../../files/saved-result.ts';
import { attempt } from '../../platform/errors.ts';
import { KB } from '../../platform/limits.ts';
import { holdSchema, isExpired } from './hold.ts';
import { REGISTRY, REGISTRY_PATH, registryOf } from './registry.ts';

// For hooks, whose cost must not grow with the registry.

const schema = z.lazy(() =>
  z.object({ agents: z.array(z.string()), holds: z.array(holdSchema), ended: z.array(z.string()) }),
);
export type RegistrySummary = z.infer<typeof schema>;

const SAVED = { name: 'registry', schema };
const QUICK_TO_READ = 8 * KB;

/** The agents that have joined, and the reservations that had not expired when it was made. */
export function registrySummary(root: string): RegistrySummary {
  const size = attempt(() => withFile(root, REGISTRY_PATH, ({ stats }) => stats.size)) ?? 0;
  if (size === 0) return { agents: [], holds: [], ended: [] };
  const stamp = stampOf(join(root, REGISTRY_PATH));
  const saved = size > QUICK_TO_READ ? readSaved(root, SAVED, stamp) : null;
  if (saved) return saved;
  const { members, holds, ended } = registryOf(loadFiles({ root, team: null }, [REGISTRY]));
  const summary = {
    agents: members.map(({ name }) => name),
    holds: holds.filter((hold) => !isExpired(hold, Date.now())),
    ended: [...ended],
  };
  if (size > QUICK_TO_READ) save(root, SAVED, stamp, summary);
  return summary;
}
