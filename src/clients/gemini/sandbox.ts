import { existsSync } from 'node:fs';
import { devNull, homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { Batch } from '../../files/batch.ts';
import { valueIn } from '../../platform/json-values.ts';
import { settingsPath, type Bounds, type ClientSandbox, type Folders, type Reach } from '../sandbox.ts';
import { listIn, settingIn } from '../user-settings.ts';
import { geminiHome, ownSettings, settingsOf } from './home.ts';
import { unattendedPolicy } from './policy.ts';
import { trustOf } from './trust.ts';

// Gemini has two sandboxes. One holds the whole client, hooks and all. The other has no flag, keeps `pair` from
// the team's files, and opens `.git` to any line that names git. So a run puts its commands in popcorn's fence.

/** What switches one of them on, as the start of a sentence. */
function ownSandbox({ root }: Folders): string | null {
  if (!/^(0|false|)$/.test(process.env.GEMINI_SANDBOX ?? '')) return 'GEMINI_SANDBOX';
  for (const name of ['tools.sandbox', 'security.toolSandboxing']) {
    const found = settingIn(settingsOf(root), name);
    if (found?.value && valueIn(found.value, 'enabled') !== false) return `${name} in ${found.path}`;
  }
  return null;
}

function reach({ folder }: Folders): Reach {
  const opened = listIn(ownSettings(), 'tools.sandboxAllowedPaths').map((path) => settingsPath(folder, path));
  return {
    writable: [tmpdir(), ...opened],
    unwritable: [],
    unreadable: [],
    hosts: settingIn(ownSettings(), 'tools.sandboxNetworkAccess')?.value === true ? null : [],
  };
}

function unattendedArgs(_: Folders, { writable, own }: Bounds): string[] {
  const policy = join(own, 'policy.toml');
  new Batch('/').replace(policy, unattendedPolicy()).commit();
  return [
    `--policy=${policy}`,
    // An empty list would allow all.
    '--allowed-mcp-server-names=popcorn-allows-none',
    ...writable.map((folder) => `--include-directories=${folder}`),
  ];
}

function denial(folders: Folders): string | null {
  const cause = ownSandbox(folders);
  if (cause !== null) return `${cause} switches on a sandbox that keeps Gemini CLI from the team's files.`;
  const mode = settingIn(settingsOf(folders.root), 'general.defaultApprovalMode');
  return mode?.value === 'plan' ? `${mode.path} keeps Gemini CLI from writing.` : null;
}

/** The other clients trust a project's worktrees with it. Gemini would ask again for each run. */
function isTrusted({ root, folder }: Folders): boolean {
  return trustOf(root) === true && trustOf(folder) !== false;
}

function variables(folders: Folders, shell: string): Record<string, string> {
  const PATH = [dirname(shell), process.env.PATH].join(delimiter);
  return isTrusted(folders) ? { PATH, GEMINI_CLI_TRUST_WORKSPACE: 'true' } : { PATH };
}

/** Gemini takes variables from the first of these files that it finds, and an agent can write the worktree's `.env`. */
function links(): Record<string, string> {
  const own = [geminiHome(), homedir()].map((home) => join(home, '.env'));
  return { '.gemini/.env': own.find((path) => existsSync(path)) ?? devNull };
}

export const geminiSandbox: ClientSandbox = {
  isOn: (folders) => ownSandbox(folders) !== null,
  reach,
  settingsFolders: ['.gemini'],
  unattendedArgs,
  wayOut:
    /^(--(yolo|approval-mode|sandbox|skip-trust|worktree|allowed-mcp-server-names)(=|$)|-[a-z]*[ysw][a-z]*$)/,
  denial,
  isTrusted,
  fence: { variables, links },
};
