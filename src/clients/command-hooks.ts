import { amountIn, itemsIn, textIn, valueIn } from '../platform/json-values.ts';
import { hookEvent, type Answer, type EventKind, type HookEvent, type Output } from './event.ts';

// Claude Code's hooks, as far as other clients have copied them. A field of a shape that we do not
// expect reads as empty, since it must not cost the event, which may be one to block.

export type EventKinds = Readonly<Partial<Record<string, EventKind>>>;

export const COMMON_EVENTS = {
  SessionStart: 'start',
  SubagentStart: 'subagent-start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'before-tool',
  PermissionRequest: 'permission',
  PostToolUse: 'after-tool',
  Stop: 'stop',
  SubagentStop: 'subagent-stop',
  PreCompact: 'before-compaction',
  PostCompact: 'after-compaction',
  SessionEnd: 'end',
} satisfies EventKinds;

/** The event without its tool call. Null for one that is not among `kinds`. */
export function commonEvent(payload: unknown, kinds: EventKinds): HookEvent | null {
  const text = (field: string): string => textIn(payload, field);
  const name = text('hook_event_name');
  const kind = Object.hasOwn(kinds, name) ? kinds[name] : undefined;
  if (kind === undefined) return null;
  return hookEvent({
    kind,
    name,
    session: text('session_id'),
    transcript: text('transcript_path'),
    cwd: text('cwd'),
    model: text('model'),
    window: amountIn(valueIn(payload, 'context_window'), 'context_window_size'),
    subagent: text('agent_id'),
    subagentTranscript: text('agent_transcript_path'),
    agentType: text('agent_type'),
    teammate: text('teammate_name'),
    prompt: text('prompt'),
    lastWords: text('last_assistant_message'),
    message: text('compact_summary'),
    cause: text('source') || text('reason') || text('trigger'),
    wasHeld: valueIn(payload, 'stop_hook_active') === true,
    hasHelpers: itemsIn(payload, 'background_tasks').length > 0,
  });
}

/** `more` is the client's own part of an answer that blocks nothing. */
export function commonOutput({ kind, name }: HookEvent, answer: Answer, more?: object): Output {
  const { dismissal, block, context, notice } = answer;
  if (dismissal !== undefined) return { stdout: { continue: false, stopReason: dismissal } };
  if (block !== undefined) {
    // The other events know no decision, or fail shut on exit 2.
    const takesDecision = kind === 'stop' || kind === 'subagent-stop';
    return takesDecision ? { stdout: { decision: 'block', reason: block } } : { exit: 2, stderr: block };
  }
  if (!context && !notice && !more) return {};
  const specific = { hookEventName: name, ...(context && { additionalContext: context }), ...more };
  return {
    stdout: {
      ...((context || more) && { hookSpecificOutput: specific }),
      ...(notice && { systemMessage: notice }),
    },
  };
}

export interface HookGroup {
  readonly matcher?: string;
  readonly hooks: readonly object[];
}

/** Codex allows these three seconds, and warns of any more. */
const BRIEF_EVENTS = ['SessionEnd', 'Interrupt'];

/** How long a tool call may wait for its hook, which holds it while the team is paused. */
export const HOLD_SECONDS = 604_800;

/** Our entry in the settings. Codex asks for trust again whenever one changes, so keep each byte for byte. */
export function hookGroup(event: string, command: string, more: readonly object[] = []): HookGroup {
  const timeout = event === 'PreToolUse' ? HOLD_SECONDS : BRIEF_EVENTS.includes(event) ? 3 : 10;
  const hooks = [{ type: 'command', command, timeout }, ...more];
  return /ToolUse|Permission/.test(event) ? { matcher: '*', hooks } : { hooks };
}

/** For a client that refuses every tool call whose hook fails, as ours would once popcorn is uninstalled. */
export function neverFailing(command: string): string {
  return `${command} || true`;
}
