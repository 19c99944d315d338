import * as z from 'zod/mini';
import { fileOf, type Files } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import { jsonFormat } from '../../files/reading/whole-formats.ts';
import { readRecord } from '../../files/small-record.ts';
import { teamFolder } from '../../platform/project.ts';
import type { Team } from './teams.ts';

const NAME = '.auto.json';

const autoSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    /** How far the team's events have been acted on. */
    eventsOffset: z.int(),
    /** A task has ended, and the step that follows has not been taken. */
    isStepDue: z.boolean(),
    /** Why the lead must decide. While a step is due, the pause ends with its cause. */
    pause: z.nullable(z.object({ at: z.string(), reason: z.string() })),
  }),
);
export type AutoMode = z.infer<typeof autoSchema>;

/** There while a team seats its tasks by itself. */
export const AUTO_MODE = fileKind(`{team}/${NAME}`, jsonFormat(autoSchema));

export function autoModePath(team: string): string {
  return `${teamFolder(team)}/${NAME}`;
}

/** Null while auto is off. */
export function autoModeOf(files: Files): AutoMode | null {
  return fileOf(files, AUTO_MODE)?.doc?.value ?? null;
}

export function readAutoMode({ root, team }: Team): AutoMode | null {
  return readRecord(root, autoModePath(team), autoSchema);
}
