import { ADAPTERS } from '../clients/adapters.ts';
import { HOOK_FAULTS } from '../clients/settings-faults.ts';
import { fileOf, type Files } from '../files/reading/files.ts';
import { parseTime } from '../platform/time.ts';
import { sameAgent } from '../protocols/names.ts';
import type { Need } from '../protocols/report.ts';
import type { Agent } from './agents.ts';
import type { Facts } from './facts.ts';

function brokenHooks(files: Files): Need[] {
  return (fileOf(files, HOOK_FAULTS)?.doc?.value ?? []).map(({ client, cause, file, isRepairable }) => ({
    kind: 'hooks_broken',
    subject: client,
    text: `The hooks of ${ADAPTERS[client].title} cannot run: ${cause}`,
    since: null,
    remedy: isRepairable
      ? { action: 'hooks', client }
      : { action: 'edit', file: file ?? ADAPTERS[client].settings.file },
  }));
}

/** A client that we started runs a hook before any command, so an agent that has run one unheard has no hooks. */
function skippedHooks({ name, binding, lastHeartbeat }: Agent, { presences }: Facts): Need[] {
  const launch = binding?.launch;
  const startedAt = parseTime(launch?.at);
  if (!launch || startedAt === null || lastHeartbeat === null || lastHeartbeat.at <= startedAt) return [];
  if (presences.some(({ agent, isHere, conversation }) => isHere && sameAgent(agent, name) && conversation)) {
    return [];
  }
  const why = ADAPTERS[launch.client].settings.whySilent;
  return [
    {
      kind: 'hooks_broken',
      subject: name,
      text: `${name} works without hooks, so nothing gates or wakes it${why === null ? '' : `: ${why}`}`,
      since: startedAt,
      remedy: { action: 'pane', agent: name },
    },
  ];
}

export function hookNeeds(agents: readonly Agent[], facts: Facts): Need[] {
  const broken = brokenHooks(facts.files);
  return broken.length > 0 || facts.session?.isClosed
    ? broken
    : agents.flatMap((agent) => skippedHooks(agent, facts));
}
