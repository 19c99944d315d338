import { existsSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import * as z from 'zod/mini';
import { fileKind } from '../files/reading/kind.ts';
import { jsonFormat } from '../files/reading/whole-formats.ts';
import { attempt, messageOf } from '../platform/errors.ts';
import { isInside } from '../platform/folders.ts';
import { findProgram, isExecutable } from '../platform/programs.ts';
import { shellWords } from '../platform/shell-words.ts';
import { launcherFault } from '../protocols/launcher.ts';
import { ADAPTERS, CLIENTS, type Client } from './adapters.ts';
import { installedHooks, readHooksFile } from './settings-file.ts';

// Hooks that are installed and cannot run. Agents can write the settings, so a command in them is only looked at.

const faultSchema = z.lazy(() =>
  z.object({
    client: z.enum(CLIENTS),
    cause: z.string(),
    /** The settings to edit, where they are not those that hold the hooks. */
    file: z.optional(z.string()),
    /** Installing the hooks again repairs it. Otherwise the settings must be edited. */
    isRepairable: z.boolean(),
  }),
);
export type HookFault = z.infer<typeof faultSchema>;

const HOOK_FAULTS_PATH = '@hook-faults';
export const HOOK_FAULTS = fileKind(HOOK_FAULTS_PATH, jsonFormat(z.array(faultSchema)));

function commandFault(command: string): string | null {
  const [program = '', script = ''] = shellWords(command);
  if (/[$`~=]/.test(program + script)) return null;
  if (!program.includes('/')) return findProgram(program) === null ? `${program} is not on the PATH` : null;
  if (!isAbsolute(program)) return null;
  if (!existsSync(program)) return `${program} is gone`;
  if (!isExecutable(program)) return `${program} is not executable`;
  return script === 'hook' ? launcherFault(program) : null;
}

export function hookFault(root: string, client: Client): HookFault | null {
  const { switchedOff } = ADAPTERS[client].settings;
  if (!attempt(() => readHooksFile(root, client))?.includes(` hook ${client}`)) return null;
  try {
    const { commands } = installedHooks(root, client);
    const off = switchedOff?.(root);
    if (off) {
      const path = isInside(root, off.path) ? relative(root, off.path) : off.path;
      return { client, cause: `${path} sets ${off.setting}`, file: path, isRepairable: false };
    }
    const cause = commands.map(commandFault).find((fault) => fault !== null);
    return cause === undefined ? null : { client, cause, isRepairable: true };
  } catch (error) {
    return { client, cause: messageOf(error), isRepairable: false };
  }
}

/** The virtual file of HOOK_FAULTS. */
export function surveyHooks(root: string): Record<string, string> {
  return { [HOOK_FAULTS_PATH]: JSON.stringify(CLIENTS.flatMap((client) => hookFault(root, client) ?? [])) };
}
