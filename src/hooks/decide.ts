import type { EventKind } from '../clients/event.ts';
import { exists } from '../files/read.ts';
import { attempt } from '../platform/errors.ts';
import { LIMITS, MB } from '../platform/limits.ts';
import { teamFolder } from '../platform/project.ts';
import { readBinding } from '../protocols/identity/client-sessions.ts';
import type { HookCall } from './call.ts';
import { hasState, isInTeamMode } from './identity/membership.ts';
import type { Reply } from './reply.ts';
import { promisedBrief } from '../briefs/first-prompt.ts';

// What the protocol says to each event. The modules for edits, the gate and the start are loaded only where needed.

/** A nameless subagent edits for the teammate that sent it, or a navigator could have its edits made. */
function asEditor(call: HookCall): HookCall {
  const { agent, event, place } = call;
  if (agent !== null || event.subagent === '' || place.team === null) return call;
  const sender = readBinding(place.root, event.session)?.agent ?? null;
  const team = { root: place.root, team: place.team };
  return sender !== null && hasState(place, sender) ? { ...call, agent: sender, team } : call;
}

async function onEdit(call: HookCall, files: readonly string[]): Promise<Reply> {
  const paths = (await import('./edited-paths.ts')).guardedPaths(call, files);
  if (paths.length === 0) return {};
  const { beforeEdit, afterEdit } = await import('./edits.ts');
  return call.event.kind === 'before-tool' ? beforeEdit(call, paths) : { context: afterEdit(call, paths) };
}

async function onRead(call: HookCall, files: readonly string[]): Promise<Reply> {
  const paths = (await import('./edited-paths.ts')).guardedPaths(call, files);
  return (await import('./edits.ts')).beforeRead(call, paths);
}

async function onTool(call: HookCall): Promise<Reply> {
  const { event, team, place } = call;
  const { tool } = event;
  const isBefore = event.kind === 'before-tool';
  if (tool?.taskUpdate) return (await import('./agent-teams.ts')).onTaskUpdate(call, tool.taskUpdate);
  if (tool?.kind === 'read' && isBefore && team && isInTeamMode(place)) return onRead(call, tool.files);
  if (tool?.kind === 'command' && isBefore && team && /\bpair\b/.test(tool.command)) {
    return {
      allow: (await import('./pair-commands.ts')).quotedPairCommands(place.root, tool.command) ?? undefined,
    };
  }
  if (tool?.kind !== 'edit' || tool.hasFailed) return {};
  if (event.isCut && team && isBefore) {
    return {
      block: `popcorn cannot check an edit of over ${LIMITS.hookPayloadBytes / MB} MB. Make it in smaller parts.`,
    };
  }
  return onEdit(asEditor(call), tool.files);
}

async function onStop({ agent, team, event }: HookCall): Promise<Reply> {
  return agent !== null && team ? (await import('./gate.ts')).atStop(team, agent, event.wasHeld) : {};
}

async function onIdle({ agent, team }: HookCall): Promise<Reply> {
  return agent !== null && team ? (await import('./gate.ts')).atIdle(team, agent) : {};
}

async function onCompletion({ team }: HookCall): Promise<Reply> {
  return team ? (await import('./gate.ts')).atCompletion(team) : {};
}

async function onCompaction({ team, agent, event }: HookCall, stage: 'pending' | 'done'): Promise<Reply> {
  if (!team || agent === null) return {};
  const { markCompaction } = await import('../protocols/pairing/operations/notes.ts');
  await markCompaction(team, agent, stage, event.cause, event.message);
  return {};
}

async function onStart(call: HookCall): Promise<Reply> {
  const { team, agent, event } = call;
  // Not every client reports the end of a compaction in any other way.
  const isPending =
    team && exists(team.root, `${teamFolder(team.team)}/.compact-pending-${agent ?? ''}.json`);
  if (event.cause === 'compact' && isPending) await onCompaction(call, 'done');
  const { showEditedFiles } = await import('../actions/team/installed-files.ts');
  attempt(() => showEditedFiles(call.place.root));
  return { context: [(await import('./start.ts')).greeting(call)] };
}

function onPrompt({ team, agent, event }: HookCall): Promise<Reply> {
  const brief = team && agent !== null ? promisedBrief(team, agent, event.prompt) : null;
  return Promise.resolve(brief === null ? {} : { context: [brief] });
}

const DECISIONS = new Map<EventKind, (call: HookCall) => Promise<Reply>>([
  ['prompt', onPrompt],
  ['before-tool', onTool],
  ['after-tool', onTool],
  ['start', onStart],
  ['subagent-start', onStart],
  ['stop', onStop],
  ['subagent-stop', onStop],
  ['teammate-idle', onIdle],
  ['task-completion', onCompletion],
  ['before-compaction', (call) => onCompaction(call, 'pending')],
  ['after-compaction', (call) => onCompaction(call, 'done')],
]);

export async function decide(call: HookCall): Promise<Reply> {
  return (await DECISIONS.get(call.event.kind)?.(call)) ?? {};
}
