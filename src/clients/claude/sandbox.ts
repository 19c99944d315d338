import { dirname, join } from 'node:path';
import { itemsIn, valueIn } from '../../platform/json-values.ts';
import { unique } from '../../platform/lists.ts';
import { settingsPath, type Bounds, type ClientSandbox, type Folders, type Reach } from '../sandbox.ts';
import { jsonIn } from '../user-settings.ts';
import { MANAGED, userSettingsPath } from './user-settings.ts';

interface Settings {
  readonly json: unknown;
  /** What its relative paths start from. */
  readonly base: string;
}

function read(path: string, base = dirname(path)): Settings {
  return { json: jsonIn(path), base };
}

function ownSettings(): Settings[] {
  return [userSettingsPath(), ...MANAGED].map((path) => read(path));
}

function allSettings({ root, folder }: Folders): Settings[] {
  const inProject = unique([root, folder]).flatMap((each) =>
    ['settings.json', 'settings.local.json'].map((name) => read(join(each, '.claude', name), folder)),
  );
  return [...ownSettings(), ...inProject];
}

function listIn({ json }: Settings, section: string, name: string): string[] {
  return itemsIn(valueIn(valueIn(json, 'sandbox'), section), name).map(String);
}

function pathsIn(settings: Settings, name: string): string[] {
  return listIn(settings, 'filesystem', name).map((path) => settingsPath(settings.base, path));
}

/** The sandbox also holds commands to rules such as `Read(~/.ssh/**)`, where `//` starts an absolute path. */
function deniedTo(tool: string, { json, base }: Settings, folder: string): string[] {
  return itemsIn(valueIn(json, 'permissions'), 'deny').flatMap((rule) => {
    const path = new RegExp(`^${tool}\\((.+?)(?:/\\*\\*)?\\)$`).exec(String(rule))?.[1];
    if (path === undefined) return [];
    return /^\/[^/]/.test(path) ? join(base, path) : settingsPath(folder, path);
  });
}

function reach(folders: Folders): Reach {
  const denied = (name: string, tool: string): string[] =>
    allSettings(folders).flatMap((each) => [...pathsIn(each, name), ...deniedTo(tool, each, folders.folder)]);
  return {
    writable: ownSettings().flatMap((each) => pathsIn(each, 'allowWrite')),
    unwritable: denied('denyWrite', 'Edit'),
    unreadable: denied('denyRead', 'Read'),
    hosts: ownSettings().flatMap((each) => listIn(each, 'network', 'allowedDomains')),
  };
}

function unattendedArgs(folders: Folders, { writable, unwritable }: Bounds): string[] {
  const sandbox = {
    enabled: true,
    autoAllowBashIfSandboxed: true,
    // Otherwise it starts without its sandbox, and the rule for Bash lets anything run.
    failIfUnavailable: true,
    allowUnsandboxedCommands: false,
    // Not --add-dir, which may ask whether to trust the folder.
    filesystem: { allowWrite: writable },
  };
  // These run outside the sandbox whatever else is set.
  const excluded = allSettings(folders)
    .flatMap(({ json }) => itemsIn(valueIn(json, 'sandbox'), 'excludedCommands'))
    .map((command) => `Bash(${String(command).replace(/[ :]\*$/, '')} *)`);
  const opened = writable.flatMap((folder) => [`Read(/${folder}/**)`, `Edit(/${folder}/**)`]);
  const closed = unwritable.map((folder) => `Edit(/${folder}/**)`);
  const permissions = { allow: ['Edit(./**)', 'Bash', ...opened], deny: [...closed, ...excluded] };
  const settings = JSON.stringify({ sandbox, permissions });
  return ['--permission-mode', 'dontAsk', '--strict-mcp-config', '--settings', settings];
}

export const claudeSandbox: ClientSandbox = {
  isOn: (folders) =>
    allSettings(folders).some(({ json }) => valueIn(valueIn(json, 'sandbox'), 'enabled') === true),
  reach,
  settingsFolders: ['.claude'],
  unattendedArgs,
  wayOut: /^--((allow-)?dangerously-skip-permissions|permission-mode|settings|bare|safe-mode)(=|$)/,
};
