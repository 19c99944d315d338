import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ADAPTERS, CLIENTS } from '../../clients/adapters.ts';
import type { ClientSandbox } from '../../clients/sandbox.ts';
import { fitnessOf } from '../../clients/version.ts';
import { Refusal } from '../../platform/errors.ts';
import { unique } from '../../platform/lists.ts';
import { runProgram, shellCommand } from '../../platform/program.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { fencedBy, missingForSandbox } from '../fence.ts';
import { checkInstalled, type LineupAgent } from '../team/lineup.ts';

// Nobody will be there to approve anything, so a run starts only where the sandboxes hold.

export const SANDBOXED_CLIENTS = CLIENTS.filter((client) => ADAPTERS[client].sandbox);

function sandboxOf(root: string, agent: LineupAgent): ClientSandbox {
  const { name, client, args = [] } = agent;
  const { title, sandbox, settings } = ADAPTERS[client];
  if (!sandbox) {
    const able = listed(SANDBOXED_CLIENTS, 'or');
    throw new Refusal(
      `popcorn cannot hold ${title} to a sandbox. Put ${name} on ${able}, or lead the team with popcorn up.`,
    );
  }
  checkInstalled(agent);
  const wayOut = args.find((word) => sandbox.wayOut.test(word));
  if (wayOut !== undefined) {
    throw new Refusal(
      `${excerpt(wayOut, 60)} could take ${name} out of its sandbox, and a run does not pass it on.`,
    );
  }
  const denial = sandbox.denial?.({ root, folder: root });
  if (denial) throw new Refusal(`${denial} A run overrides no denial, so ${name} could do no work.`);
  const off = settings.switchedOff?.(root);
  if (off) {
    throw new Refusal(
      `${off.path} sets ${off.setting}, so ${title} could not run the hooks that a run needs.`,
    );
  }
  const missing = sandbox.lend ? [] : missingForSandbox();
  if (missing.length > 0) {
    throw new Refusal(`The sandbox for ${title} needs ${listed(missing)}. Install that first.`);
  }
  return sandbox;
}

/** Containers and some distributions have the programs, and forbid the namespaces that they need. */
async function tryOut(root: string, sandboxes: readonly ClientSandbox[]): Promise<void> {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'popcorn-')));
  let said = '';
  const onLines = (lines: string): void => void (said = lines);
  try {
    const trial = fencedBy(sandboxes, root, {
      ...shellCommand(':'),
      cwd,
      onStdout: onLines,
      onStderr: onLines,
    });
    const failure = await runProgram(trial, { minutes: 1, interruption: new AbortController().signal });
    if (failure !== null) {
      throw new Refusal(`No sandbox can start here: ${excerpt(said, 400) || `it ${failure}`}`);
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

export async function checkSandboxes(root: string, agents: readonly LineupAgent[]): Promise<void> {
  const sandboxes = unique(agents.map((agent) => sandboxOf(root, agent)));
  for (const client of unique(agents.map((agent) => agent.client))) {
    const oldest = ADAPTERS[client].sandbox?.oldestVersion;
    const { obstacle = null } = oldest === undefined ? {} : await fitnessOf(client, oldest);
    if (obstacle !== null) throw new Refusal(`For a run, ${obstacle}`);
  }
  await tryOut(root, sandboxes);
}
