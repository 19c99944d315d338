import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { valueIn } from '../../platform/json-values.ts';
import { unique } from '../../platform/lists.ts';
import { launchFolder } from '../../protocols/launcher.ts';
import { settingsPath, type Bounds, type ClientSandbox, type Folders, type Reach } from '../sandbox.ts';
import { jsonIn, listIn, settingIn, switchIn } from '../user-settings.ts';
import { copilotHome, ownSettings } from './home.ts';

// Copilot's own sandbox holds its hooks too, which can then reach neither popcorn nor tmux. No flag narrows
// it, and it leaves the network and `.git` open. So a run puts its commands in popcorn's fence.

const SETTINGS_FOLDERS = ['.github', '.claude'];

export function ownSandbox(): { path: string; setting: string } | null {
  return switchIn(ownSettings(), 'sandbox.enabled', true);
}

function reach({ folder }: Folders): Reach {
  const paths = (name: string): string[] =>
    listIn(ownSettings(), `sandbox.userPolicy.filesystem.${name}`).map((path) => settingsPath(folder, path));
  const isOnline = settingIn(ownSettings(), 'sandbox.userPolicy.network.allowOutbound')?.value === true;
  return {
    writable: [tmpdir(), ...paths('readwritePaths')],
    // Copilot runs what it has cached there.
    unwritable: [join(tmpdir(), 'node-compile-cache'), ...paths('readonlyPaths'), ...paths('deniedPaths')],
    unreadable: paths('deniedPaths'),
    hosts: isOnline ? null : [],
  };
}

/** A file may list them under `mcpServers`, or be the list itself. */
function mcpServers({ folder }: Folders): string[] {
  const files = [
    join(copilotHome(), 'mcp-config.json'),
    join(folder, '.mcp.json'),
    join(folder, '.github/mcp.json'),
  ];
  return unique(files.map(jsonIn).flatMap((json) => Object.keys(valueIn(json, 'mcpServers') ?? json ?? {})));
}

/** Copilot starts a server as soon as `.mcp.json` names it, and reads the settings of an added folder too. */
function moreSettings({ folder }: Folders, writable: readonly string[]): string[] {
  const inAdded = writable.flatMap((added) => SETTINGS_FOLDERS.map((name) => join(added, name)));
  return [join(folder, '.mcp.json'), ...inAdded];
}

function unattendedArgs(folders: Folders, { writable }: Bounds): string[] {
  return [
    // Rules, which the user's own denials outrank.
    ...['--allow-tool=shell', '--allow-tool=write', '--no-ask-user'],
    // These work outside the fence. So would the MCP servers of an agent's definition, which `task` starts.
    '--excluded-tools=task,lsp,web_fetch,web_search',
    '--disable-builtin-mcps',
    ...mcpServers(folders).map((name) => `--disable-mcp-server=${name}`),
    // It would ask about each command that names the launcher.
    ...[...writable, launchFolder(folders.root)].map((folder) => `--add-dir=${folder}`),
  ];
}

export const copilotSandbox: ClientSandbox = {
  // The hooks of 1.0.80 do not show which shell it uses.
  oldestVersion: '1.0.102',
  isOn: () => ownSandbox() !== null,
  reach,
  settingsFolders: SETTINGS_FOLDERS,
  moreSettings,
  unattendedArgs,
  wayOut: /^(--(yolo|allow-all[\w-]*|(no-)?sandbox|assisted-approval|autopilot|mode|config-dir)(=|$)|-C)/,
  fence: {
    variables: ({ folder }, shell) => ({
      COPILOT_BASH_PATH: shell,
      COPILOT_ALLOW_ALL: 'false',
      POPCORN_COPILOT_FOLDER: folder,
    }),
  },
};
