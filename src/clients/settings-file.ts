import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { readText } from '../files/read.ts';
import { Refusal } from '../platform/errors.ts';
import { isLooseJson, JsonText } from '../platform/json-text.ts';
import { worktreeTop } from '../platform/repository.ts';
import { parseJson } from '../platform/validate.ts';
import { shellWord } from '../platform/words.ts';
import { AGENT_COMMANDS, agentLauncherPath, launcherPath } from '../protocols/launcher.ts';
import { ADAPTERS, type Client } from './adapters.ts';
import type { HookGroup } from './command-hooks.ts';

// Reads a client's settings, and works out their text with or without our entries. All else stays as it was typed.

const hookSchema = z.object({ command: z.optional(z.unknown()) });
const settingsSchema = z.lazy(() =>
  z.object({
    hooks: z.optional(z.record(z.string(), z.array(z.object({ hooks: z.optional(z.array(hookSchema)) })))),
    permissions: z.optional(z.object({ allow: z.optional(z.array(z.unknown())) })),
  }),
);
type Settings = z.infer<typeof settingsSchema>;

export function hookCommand(client: Client): string {
  return `${shellWord(launcherPath())} hook ${client}`;
}

/** The rules that we add to the client's permissions. */
export function allowRules(root: string, client: Client): string[] {
  const launcher = shellWord(agentLauncherPath(root));
  const { settings } = ADAPTERS[client];
  if ('ownFiles' in settings) return [];
  return settings.allowRules(['pair', ...AGENT_COMMANDS.map((command) => `${launcher} ${command}`)]);
}

/** Any way of calling popcorn counts, so that installing again replaces an entry and never doubles it. */
function isOurHook({ command }: z.infer<typeof hookSchema>): boolean {
  return typeof command === 'string' && /(^|[\s/])popcorn(\.cjs)?'? hook \w+( --wait)?$/.test(command);
}

function isOurRule(rule: unknown): boolean {
  return typeof rule === 'string' && /\/popcorn\/launch\/[^/]+\/popcorn'? |^\w+\(pair \*\)$/.test(rule);
}

/** What the paths of the client's hook files start from, for a client that runs in `folder`. */
export function hooksBase(folder: string, client: Client): string {
  const { settings } = ADAPTERS[client];
  if (isAbsolute(settings.file)) return '/';
  return 'ownFiles' in settings ? (worktreeTop(folder) ?? folder) : folder;
}

export function readHooksFile(
  root: string,
  client: Client,
  file = ADAPTERS[client].settings.file,
): string | null {
  return readText(hooksBase(root, client), file);
}

function open(root: string, client: Client): { json: JsonText; settings: Settings } {
  const { file } = ADAPTERS[client].settings;
  const json = new JsonText(readText(root, file) ?? '');
  const { value, problem } = parseJson(json.text, settingsSchema);
  if (value !== null) return { json, settings: value };
  // Both clients pass over such a file in silence, so hooks in it would never run.
  const cause = isLooseJson(json.text)
    ? `has a comment or a trailing comma, for which ${ADAPTERS[client].title} ignores the whole file`
    : problem.message;
  throw new Refusal(`${file}:${problem.line ?? 1}: ${cause}. Repair it and try again; nothing was changed.`);
}

/** Our entry is replaced where it stands, because Codex trusts an entry by its place too. */
function setGroup(json: JsonText, settings: Settings, event: string, wanted: HookGroup | undefined): void {
  const groups = (settings.hooks?.[event] ?? []).map(({ hooks = [] }) => hooks.map(isOurHook));
  const isWhollyOurs = (marks: boolean[]): boolean => marks.length > 0 && marks.every(Boolean);
  const place = wanted ? groups.findIndex(isWhollyOurs) : -1;
  if (wanted && place === -1) json.append(['hooks', event], wanted);
  if (wanted && place !== -1 && !isDeepStrictEqual(json.at(['hooks', event, place]), wanted)) {
    json.set(['hooks', event, place], wanted);
  }
  // From the end, so that a removal moves nothing that is still to be removed.
  for (const [index, marks] of [...groups.entries()].reverse()) {
    if (index === place) continue;
    if (isWhollyOurs(marks)) json.remove(['hooks', event, index]);
    else json.removeItems(['hooks', event, index, 'hooks'], (_, hook) => marks[hook] === true);
  }
}

function setRules(json: JsonText, settings: Settings, wanted: readonly string[]): void {
  const path = ['permissions', 'allow'];
  const missing = wanted.filter((rule) => !settings.permissions?.allow?.includes(rule));
  for (const rule of missing) json.append(path, rule);
  json.removeItems(path, (rule) => isOurRule(rule) && !wanted.includes(String(rule)));
}

export interface SettingsChange {
  /** Of a file that we share with the user. */
  readonly text: string;
  readonly isChanged: boolean;
  /** The file would hold nothing at all. */
  readonly isEmpty: boolean;
}

/** The client's settings with our hooks and permissions put in, or taken out. */
export function changedSettings(root: string, client: Client, areWanted: boolean): SettingsChange {
  const entries = ADAPTERS[client].settings;
  if ('ownFiles' in entries) {
    const files = Object.entries(entries.ownFiles(hookCommand(client)));
    const isChanged = files.some(
      ([path, text]) => readHooksFile(root, client, path) !== (areWanted ? text : null),
    );
    return { text: '', isChanged, isEmpty: !areWanted };
  }
  const { json, settings } = open(root, client);
  const before = json.text;
  const wanted = areWanted ? entries.hooks(hookCommand(client)) : {};
  for (const event of new Set([...Object.keys(wanted), ...Object.keys(settings.hooks ?? {})])) {
    setGroup(json, settings, event, wanted[event]);
  }
  setRules(json, settings, areWanted ? allowRules(root, client) : []);
  return { text: json.text, isChanged: json.text !== before, isEmpty: /^\s*\{\s*\}\s*$/.test(json.text) };
}

export interface InstalledHooks {
  readonly commands: readonly string[];
  /** The events that have no hook of ours. */
  readonly missing: readonly string[];
}

export function installedHooks(root: string, client: Client): InstalledHooks {
  const entries = ADAPTERS[client].settings;
  if ('ownFiles' in entries) {
    const isThere = readHooksFile(root, client) !== null;
    const isOutdated = isThere && changedSettings(root, client, true).isChanged;
    return {
      commands: isThere ? [hookCommand(client)] : [],
      missing: isOutdated ? ['its latest changes'] : [],
    };
  }
  const { hooks = {} } = open(root, client).settings;
  const oursAt = (event: string): string[] =>
    (hooks[event] ?? [])
      .flatMap((group) => group.hooks ?? [])
      .filter(isOurHook)
      .map(({ command }) => String(command));
  return {
    commands: [...new Set(Object.keys(hooks).flatMap(oursAt))],
    missing: Object.keys(entries.hooks('')).filter((event) => oursAt(event).length === 0),
  };
}
