import { join } from 'node:path';
import { installHooks } from '../actions/team/hook-settings.ts';
import { ADAPTERS, CLIENTS, clientsFound, type Client } from '../clients/adapters.ts';
import { hookFault } from '../clients/settings-faults.ts';
import { installedHooks } from '../clients/settings-file.ts';
import { fitnessOf } from '../clients/version.ts';
import { readText } from '../files/read.ts';
import { lastFired } from '../hooks/last-fired.ts';
import { attempt, messageOf } from '../platform/errors.ts';
import { commandPath } from '../platform/package.ts';
import { duration, isoSeconds } from '../platform/time.ts';
import { launchedCopy } from '../protocols/launcher.ts';

function installation(root: string, client: Client): string {
  const { commands, missing } = installedHooks(root, client);
  const again = `run popcorn hooks install ${client}`;
  if (commands.length === 0) return 'not installed';
  if (missing.length > 0) return `installed without ${missing.join(', ')} (${again})`;
  const copy = launchedCopy();
  return copy === null || copy === commandPath()
    ? 'installed'
    : `installed for the copy at ${copy} (for this one, ${again})`;
}

/** Whether the client's hooks are installed, and when one last fired. */
function describe(root: string, client: Client): string {
  try {
    const installed = installation(root, client);
    const at = lastFired(root, client);
    if (at !== null) return `${installed}; last fired ${duration(Date.now() - at)} ago, at ${isoSeconds(at)}`;
    if (installed === 'not installed') return installed;
    const { whySilent } = ADAPTERS[client].settings;
    return `${installed}; never fired${whySilent === null ? '' : ` (${whySilent})`}`;
  } catch (error) {
    return `unknown. ${messageOf(error)}`;
  }
}

/** The reference's plugin when it is enabled, and its hook scripts when they are named one by one. */
const REFERENCE_HOOKS =
  /"popcorn-xp@[^"]*"\s*:\s*true|\/(context-store-[\w-]+|check-advice-on-[\w-]+|check-task-claim|enforce-no-idle|codex-stop-advice|codex-session-start)\.sh\b/;

function referenceWarnings(root: string, client: Client): string[] {
  const { settings } = ADAPTERS[client];
  if ('ownFiles' in settings || !attempt(() => installedHooks(root, client).commands.length)) return [];
  const { file, otherFiles } = settings;
  const texts = [join(root, file), ...otherFiles(root)].map((path) => ({
    path,
    text: attempt(() => readText('/', path)) ?? '',
  }));
  // The first file that speaks of the plugin decides, so it can be switched off for one project.
  const switchedOff = texts.findIndex(({ text }) => /"popcorn-xp@[^"]*"\s*:\s*false/.test(text));
  return texts.flatMap(({ path, text }, index) => {
    const [found, script] = REFERENCE_HOOKS.exec(text) ?? [];
    if (found === undefined || (script === undefined && switchedOff !== -1 && switchedOff < index)) return [];
    return `warning: ${path} runs the hooks of the popcorn-xp plugin beside ours, so each edit is logged twice and each stop is gated twice.\n  Take them out there, or run: popcorn hooks remove ${client}`;
  });
}

/** What `doctor` prints of the hooks, and how many problems are among that. */
export async function examineHooks(root: string): Promise<{ lines: string[]; problems: number }> {
  const inUse = clientsFound().filter((client) =>
    attempt(() => installedHooks(root, client).commands.length),
  );
  const fitness = await Promise.all(inUse.map((client) => fitnessOf(client)));
  const obstacles = fitness.flatMap(({ obstacle }) => obstacle ?? []);
  const faults = CLIENTS.flatMap((client) => hookFault(root, client) ?? []);
  const lines = [
    ...faults.map(
      ({ client, cause, file, isRepairable }) =>
        `problem: the hooks of ${ADAPTERS[client].title} cannot run: ${cause}\n  ${isRepairable ? '--fix will install them again' : `Edit ${file ?? ADAPTERS[client].settings.file}; --fix cannot.`}`,
    ),
    ...obstacles.map((obstacle) => `problem: ${obstacle}`),
    ...fitness.flatMap(({ limits }) => limits.map((limit) => `note: ${limit}`)),
    ...CLIENTS.flatMap((client) => referenceWarnings(root, client)),
    ...CLIENTS.map((client) => `hooks for ${client}: ${describe(root, client)}`),
  ];
  return { lines, problems: faults.length + obstacles.length };
}

/** Installs again the hooks that cannot run, and says so. */
export async function repairHooks(root: string): Promise<string[]> {
  const faults = CLIENTS.flatMap((client) => hookFault(root, client) ?? []).filter(
    ({ isRepairable }) => isRepairable,
  );
  const said: string[] = [];
  for (const { client, cause } of faults) {
    const { isChanged, lines } = await installHooks(root, client);
    said.push(
      `fixed: the hooks of ${ADAPTERS[client].title} could not run: ${cause}\n  done: install them again`,
    );
    if (isChanged) said.push(...lines.map((line) => `  ${line}`));
  }
  return said;
}
