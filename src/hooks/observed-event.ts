import { relative } from 'node:path';
import type { HookEvent } from '../clients/hook-event.ts';
import type { Prompt, Step } from '../protocols/presence/turn.ts';
import { itemsIn, textIn, valueIn } from '../platform/json-values.ts';
import { LIMITS } from '../platform/limits.ts';
import { isInside } from '../platform/folders.ts';
import { excerpt, linesOf } from '../platform/words.ts';

// What a hook event says about its agent's state. The clients share these names.

const LINE_LENGTH = 300;
const PATCH_HEADER = /^[ \t]*\*\*\* (?:Add|Update|Delete) File: (.+)/gm;
/** The fields of a tool's input that say what it works on, most telling first. */
const SUBJECTS = ['file_path', 'notebook_path', 'pattern', 'url', 'query', 'description', 'skill', 'path'];

/** A tool call in one line: `npm test`, `Edit src/a.ts`. */
function callText({ tool_name: tool, tool_input: input, cwd }: HookEvent): string {
  const short = (path: string): string => (cwd && isInside(cwd, path) ? relative(cwd, path) || '.' : path);
  const command = textIn(input, 'command');
  if (tool === 'apply_patch') {
    const paths = [...command.matchAll(PATCH_HEADER)].map(([, path = '']) => short(path.trim()));
    return excerpt(`Edit ${paths.join(', ')}`, LINE_LENGTH);
  }
  const question = textIn(itemsIn(input, 'questions')[0], 'question');
  const subject = SUBJECTS.map((name) => textIn(input, name)).find(Boolean) ?? '';
  return excerpt(command || question || `${tool} ${short(subject)}`, LINE_LENGTH);
}

function marked(mark: '-' | '+', lines: string): string[] {
  return lines === '' ? [] : linesOf(lines.replace(/\n$/, '')).map((line) => mark + line);
}

function editText(edit: unknown): string {
  const added = textIn(edit, 'new_string') || textIn(edit, 'content') || textIn(edit, 'new_source');
  return [...marked('-', textIn(edit, 'old_string')), ...marked('+', added)].join('\n');
}

function questionText(question: unknown): string {
  const options = itemsIn(question, 'options');
  return [textIn(question, 'question'), ...options.map((option) => `- ${textIn(option, 'label')}`)].join(
    '\n',
  );
}

function whatIsAsked({ tool_name: tool, tool_input: input }: HookEvent): Pick<Prompt, 'kind' | 'whole'> {
  const command = textIn(input, 'command');
  if (command !== '') return { kind: tool === 'apply_patch' ? 'edit' : 'command', whole: command };
  if (tool === 'AskUserQuestion') {
    return { kind: 'question', whole: itemsIn(input, 'questions').map(questionText).join('\n\n') };
  }
  if (/^(Edit|MultiEdit|Write|NotebookEdit)$/.test(tool)) {
    const edits = tool === 'MultiEdit' ? itemsIn(input, 'edits') : [input];
    const note = valueIn(input, 'replace_all') === true ? ['@@ everywhere in the file'] : [];
    return { kind: 'edit', whole: [...note, edits.map(editText).join('\n@@\n')].join('\n') };
  }
  return { kind: 'tool', whole: JSON.stringify(input ?? {}, null, 2) };
}

function ask(event: HookEvent): Step {
  const { kind, whole } = whatIsAsked(event);
  const isCut = whole.length > LIMITS.messageBytes;
  return {
    type: 'ask',
    prompt: { kind, text: callText(event), whole: whole.slice(0, LIMITS.messageBytes), isCut },
  };
}

function failure({ error, last_assistant_message: message }: HookEvent): Step {
  const cause = error.replaceAll('_', ' ') || 'an API error';
  return { type: 'fail', reason: excerpt(message ? `${cause} (${message})` : cause, LINE_LENGTH) };
}

function notification({ notification_type: type, message }: HookEvent): Step | null {
  if (type === 'idle_prompt') return { type: 'rest', reason: 'stopped', hasHelpers: true };
  if (type !== 'permission_prompt' && type !== 'agent_needs_input' && type !== 'elicitation_dialog') {
    return null;
  }
  const said = type === 'permission_prompt' ? '' : excerpt(message, LINE_LENGTH);
  return { type: 'ask', prompt: { kind: 'unknown', text: said, whole: said, isCut: false } };
}

interface Reading {
  /** The heartbeat that the event is. */
  readonly activity: string;
  readonly step: Step | null;
}

const WORK: Step = { type: 'work' };
const INTERRUPTED: Step = { type: 'rest', reason: 'interrupted' };
const ALIVE: Step = { type: 'alive' };

/** `isBlocked` says that our hook refused the call, or made the agent go on. */
export function stepOf(event: HookEvent, isBlocked: boolean): Reading | null {
  const call = (type: 'call' | 'result'): Step => ({ type, id: event.tool_use_id, text: callText(event) });
  const stop = (reason: 'stopped' | 'finished'): Step =>
    isBlocked ? WORK : { type: 'rest', reason, hasHelpers: itemsIn(event, 'background_tasks').length > 0 };
  switch (event.hook_event_name) {
    case 'SessionStart':
      return {
        activity: 'start',
        step: event.source === 'compact' ? ALIVE : { type: 'rest', reason: 'started' },
      };
    case 'SubagentStart':
      return { activity: 'start', step: WORK };
    case 'UserPromptSubmit':
      return { activity: 'prompt', step: WORK };
    case 'PreToolUse':
      return { activity: 'tool call', step: call(isBlocked ? 'result' : 'call') };
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return { activity: 'tool call', step: event.is_interrupt === true ? INTERRUPTED : call('result') };
    case 'PermissionRequest':
      return { activity: 'permission prompt', step: ask(event) };
    case 'Notification':
      return {
        activity: event.notification_type === 'idle_prompt' ? 'stop' : 'permission prompt',
        step: notification(event),
      };
    case 'Stop':
      return { activity: 'stop', step: stop('stopped') };
    case 'SubagentStop':
      return { activity: 'stop', step: stop('finished') };
    case 'TeammateIdle':
      return { activity: 'pause', step: stop('stopped') };
    case 'Interrupt':
      return { activity: 'interruption', step: INTERRUPTED };
    case 'StopFailure':
      return { activity: 'failure', step: failure(event) };
    case 'TaskCompleted':
      return { activity: 'completion', step: ALIVE };
    case 'PreCompact':
    case 'PostCompact':
      return { activity: 'compaction', step: ALIVE };
    case 'SessionEnd': {
      // The client goes on, with another conversation.
      const staysOpen = event.reason === 'clear' || event.reason === 'resume';
      return {
        activity: 'session end',
        step: staysOpen ? { type: 'rest', reason: 'started' } : { type: 'exit', reason: 'it quit' },
      };
    }
    default:
      return null;
  }
}
