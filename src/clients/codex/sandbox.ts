import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { Batch } from '../../files/batch.ts';
import { readText } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { itemsIn, textIn, valueIn } from '../../platform/json-values.ts';
import {
  settingsPath,
  type Bounds,
  type ClientSandbox,
  type Command,
  type Folders,
  type Reach,
} from '../sandbox.ts';
import { codexHome } from './home.ts';

function configIn(home: string): unknown {
  return attempt(() => parse(readText('/', join(home, 'config.toml')) ?? ''));
}

function ownConfig(): unknown {
  return configIn(codexHome());
}

function homesOf({ root }: Folders): string[] {
  return [join(root, '.codex'), codexHome()];
}

/** A `sandbox_mode`, or the name of a permission profile. Empty when the user has chosen none. */
function chosenIn(config: unknown): string {
  return textIn(config, 'default_permissions') || textIn(config, 'sandbox_mode');
}

function reach({ folder }: Folders): Reach {
  const config = ownConfig();
  const options = valueIn(config, 'sandbox_workspace_write');
  const rules = valueIn(valueIn(valueIn(config, 'permissions'), chosenIn(config)), 'filesystem') ?? {};
  const pathsWith = (...accesses: string[]): string[] =>
    Object.keys(rules).filter((path) => !path.startsWith(':') && accesses.includes(textIn(rules, path)));
  const absolute = (paths: unknown[]): string[] => paths.map((path) => settingsPath(folder, String(path)));
  return {
    writable: absolute([
      ...(valueIn(options, 'exclude_slash_tmp') ? [] : ['/tmp']),
      ...(valueIn(options, 'exclude_tmpdir_env_var') ? [] : [tmpdir()]),
      ...itemsIn(options, 'writable_roots'),
      ...pathsWith('write'),
    ]),
    unwritable: [],
    unreadable: absolute(pathsWith('deny', 'none')),
    hosts: valueIn(options, 'network_access') === true ? null : [],
  };
}

/** In a home of its own no project is trusted, so no `.codex` that an agent has written is read. */
function lend({ program, args, env }: Command, given: Reach, own: string): Command {
  const all = (paths: readonly string[], access: string): Record<string, string> =>
    Object.fromEntries(paths.map((path) => [path, access]));
  const profile = {
    filesystem: {
      ':root': 'read',
      ...all(given.writable, 'write'),
      ...all(given.unwritable, 'read'),
      ...all(given.unreadable, 'deny'),
    },
    network: { enabled: true, allow_local_binding: true, domains: all(given.hosts ?? [], 'allow') },
  };
  // With the network simply off, a test could not listen on loopback, and Node could not read a child's output.
  const features = { network_proxy: given.hosts !== null };
  const config = stringify({ default_permissions: 'checks', features, permissions: { checks: profile } });
  new Batch('/').replace(join(own, 'config.toml'), config).commit();
  return {
    program: 'codex',
    args: ['sandbox', '--permission-profile', 'checks', '--', program, ...args],
    env: { ...env, CODEX_HOME: own },
  };
}

/** The sandbox as the user has tuned it, or else one in which ordinary tests run. */
function sandboxArgs(unwritable: readonly string[]): string[] {
  const config = ownConfig();
  const profile = textIn(config, 'default_permissions');
  if (/^[^:]/.test(profile)) return ['-c', `default_permissions=${JSON.stringify(profile)}`];
  if (valueIn(config, 'sandbox_workspace_write')) return ['--sandbox', 'workspace-write'];
  const filesystem = `{${unwritable.map((folder) => `${JSON.stringify(folder)}="read"`).join(',')}}`;
  // The proxy lets no host through.
  const ours = `{extends=":workspace",filesystem=${filesystem},network={enabled=true,allow_local_binding=true}}`;
  return [
    '--enable',
    'network_proxy',
    '-c',
    'default_permissions="popcorn"',
    '-c',
    `permissions.popcorn=${ours}`,
  ];
}

/** Switches off the MCP servers, apps and plugins of whoever works in `folders`. Their tools run outside the sandbox. */
export function withoutOutsideTools(folders: readonly string[]): string[] {
  const homes = ['/etc/codex', codexHome(), ...folders.map((folder) => join(folder, '.codex'))];
  const servers = new Map(
    homes.flatMap((home) => Object.entries(valueIn(configIn(home), 'mcp_servers') ?? {})),
  );
  // A table, since a dotted key cannot hold every name. Each entry is whole, in case Codex passes over its file.
  const entries = [...servers].map(([name, server]) => {
    const transport = textIn(server, 'url') ? 'url="http://off.invalid"' : 'command="false"';
    return `${JSON.stringify(name)}={enabled=false,${transport}}`;
  });
  const table = entries.length > 0 ? [`mcp_servers={${entries.join(',')}}`] : [];
  return ['features.apps=false', 'features.plugins=false', ...table].flatMap((setting) => ['-c', setting]);
}

function unattendedArgs(folders: Folders, { writable, unwritable }: Bounds): string[] {
  return [
    ...['--ask-for-approval', 'never', ...sandboxArgs(unwritable)],
    ...['-c', 'check_for_update_on_startup=false'],
    ...withoutOutsideTools([folders.root, folders.folder]),
    ...writable.flatMap((folder) => ['--add-dir', folder]),
  ];
}

function denial(folders: Folders): string | null {
  const home = homesOf(folders).find((each) => chosenIn(configIn(each)) !== '');
  const isReadOnly = home !== undefined && chosenIn(configIn(home)).endsWith('read-only');
  return isReadOnly ? `${join(home, 'config.toml')} keeps Codex from writing.` : null;
}

export const codexSandbox: ClientSandbox = {
  isOn: () => !chosenIn(ownConfig()).endsWith('danger-full-access'),
  reach,
  settingsFolders: ['.codex'],
  unattendedArgs,
  wayOut:
    /^(--(dangerously-bypass-approvals-and-sandbox|yolo|approve-for-me|ask-for-approval|sandbox)(=|$)|-[as]$)|danger-full-access/,
  denial,
  lend,
};
