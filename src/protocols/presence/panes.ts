import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../../platform/errors.ts';
import { Batch } from '../../files/batch.ts';
import { withLock } from '../../files/lock.ts';
import { readText } from '../../files/read.ts';
import { fileOf, type Files } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import { jsonFormat } from '../../files/reading/whole-formats.ts';
import { stateFolder } from '../../platform/user-folders.ts';
import { jsonText, parseJson } from '../../platform/validate.ts';
import { CLIENTS } from '../identity/client-names.ts';
import { agentKey } from '../names.ts';
import type { Place } from '../../files/reading/load.ts';
import { homeOf, isSeparate } from '../../files/home.ts';

// Which tmux pane each agent is bound to. A binding decides where popcorn types, so it is kept
// in the user's state folder, where no agent can change it.

const FILE = 'panes.json';
export const PANES_PATH = '@panes';

const bindingSchema = z.lazy(() =>
  z.object({
    pane: z.string(),
    /** Tells the tmux server apart from a later one, which would reuse the pane's ID. */
    server: z.string(),
    socket: z.optional(z.string()),
    /** What `up` or `restart` started there, and when. `process` is as `processName` gives it. */
    launch: z.optional(
      z.object({
        client: z.enum(CLIENTS),
        model: z.nullable(z.string()),
        at: z.string(),
        process: z.string(),
      }),
    ),
  }),
);
const bindingsSchema = z.record(z.string(), bindingSchema);
const fileSchema = z.object({ version: z.literal(1), projects: z.record(z.string(), bindingsSchema) });
export type Binding = z.infer<typeof bindingSchema>;

export const PANES = fileKind(PANES_PATH, jsonFormat(bindingsSchema));

function allBindings(): z.infer<typeof fileSchema>['projects'] {
  return (
    parseJson(attempt(() => readText(realpathSync.native(stateFolder()), FILE)) ?? '', fileSchema).value
      ?.projects ?? {}
  );
}

/** A team with a home of its own has bindings of its own. */
function keyOf(place: Place): string {
  return isSeparate(place) ? join(place.root, homeOf(place)) : place.root;
}

export function readBindings(place: Place): Record<string, Binding> {
  return allBindings()[keyOf(place)] ?? {};
}

export function bindingOf(files: Files, agent: string): Binding | null {
  return (
    Object.entries(fileOf(files, PANES)?.doc?.value ?? {}).find(([key]) => key === agentKey(agent))?.[1] ??
    null
  );
}

export async function writeBinding(place: Place, agent: string, binding: Binding | null): Promise<void> {
  mkdirSync(stateFolder(), { recursive: true });
  const folder = realpathSync.native(stateFolder());
  await withLock(folder, FILE, () => {
    const projects = {
      ...allBindings(),
      [keyOf(place)]: { ...readBindings(place), [agentKey(agent)]: binding ?? undefined },
    };
    new Batch(folder).replace(FILE, jsonText({ version: 1, projects })).commit();
  });
}
