import { relative, resolve } from 'node:path';
import type { HookEvent, ToolCall } from '../clients/event.ts';
import { isNamedAsCredentials, isWithheldFile } from '../protocols/code/withheld.ts';
import type { Prompt, Step } from '../protocols/presence/turn.ts';
import { LIMITS } from '../platform/limits.ts';
import { isInside } from '../platform/folders.ts';
import { excerpt } from '../platform/words.ts';

// What a hook event says about its agent's state.

const LINE_LENGTH = 300;

/** The files into which a call puts text that it spells out: by an edit, a here-document or `echo`. */
function filesWritten({ kind, files, command }: ToolCall): readonly string[] {
  if (kind === 'edit') return files;
  if (!/<<|\b(echo|printf)\b/.test(command)) return [];
  const lines = command.split('\n').filter((line) => /<<|\b(echo|printf)\b|["']\s*>/.test(line));
  const targets = lines.join('\n').matchAll(/(?:(?<![\d&=-])>>?|\btee(?: -a)?\s)\s*["']?([^\s"'<>|&;]+)/g);
  return [...targets].flatMap(([, path = '']) => (path.startsWith('/dev/') ? [] : [path]));
}

/** A tool call in one line: `npm test`, `Edit src/a.ts`. */
function callText({ tool, cwd }: HookEvent): string {
  if (tool === null) return '';
  const short = (path: string): string => (cwd && isInside(cwd, path) ? relative(cwd, path) || '.' : path);
  const subjects = tool.files.length > 0 ? tool.files : [tool.subject];
  const secret = tool.command && filesWritten(tool).find(isNamedAsCredentials);
  if (secret) return excerpt(`a command that writes ${short(secret)}`, LINE_LENGTH);
  if (tool.kind === 'question' || tool.kind === 'plan') return excerpt(tool.subject, LINE_LENGTH);
  return excerpt(tool.command || `${tool.name} ${subjects.map(short).join(', ')}`, LINE_LENGTH);
}

function whatIsAsked({ kind, command, detail }: ToolCall): Pick<Prompt, 'kind' | 'whole'> {
  if (command !== '') return { kind: 'command', whole: command };
  return { kind: kind === 'edit' || kind === 'question' || kind === 'plan' ? kind : 'tool', whole: detail() };
}

function ask(event: HookEvent): Step {
  const said = excerpt(event.message, LINE_LENGTH);
  const { kind, whole } = event.tool ? whatIsAsked(event.tool) : { kind: 'unknown' as const, whole: said };
  const isSecret = (path: string): boolean => isWithheldFile(resolve(event.cwd, path));
  if (
    event.tool &&
    (filesWritten(event.tool).some(isSecret) || /-----BEGIN [A-Z ]*PRIVATE KEY/.test(whole))
  ) {
    return {
      type: 'ask',
      prompt: { kind, text: callText(event), whole: '', isCut: false, isWithheld: true },
    };
  }
  const isCut = whole.length > LIMITS.messageBytes;
  return {
    type: 'ask',
    prompt: { kind, text: callText(event) || said, whole: whole.slice(0, LIMITS.messageBytes), isCut },
  };
}

interface Reading {
  /** What the heartbeat calls it. */
  readonly activity: string;
  readonly step: Step;
}

const WORK: Step = { type: 'work' };
const INTERRUPTED: Step = { type: 'rest', reason: 'interrupted' };
const ALIVE: Step = { type: 'alive' };

/** `isBlocked` says that our hook refused the call, or made the agent go on. */
export function stepOf(event: HookEvent, isBlocked: boolean): Reading {
  const call = (type: 'call' | 'result'): Step => ({
    type,
    id: event.tool?.id ?? '',
    text: callText(event),
    ...(event.tool?.kind === 'delegation' && { isDelegation: true }),
  });
  const stop = (reason: 'stopped' | 'finished'): Step =>
    isBlocked ? WORK : { type: 'rest', reason, hasHelpers: event.hasHelpers };
  switch (event.kind) {
    case 'start':
      if (event.prompt !== '') return { activity: 'start', step: WORK };
      return {
        activity: 'start',
        step: event.cause === 'compact' ? ALIVE : { type: 'rest', reason: 'started' },
      };
    case 'subagent-start':
      return { activity: 'start', step: WORK };
    case 'prompt':
      return { activity: 'prompt', step: WORK };
    case 'before-tool':
      // Not every client has an event for the dialog that follows.
      if (event.tool?.kind === 'question' && !isBlocked) return { activity: 'question', step: ask(event) };
      return { activity: 'tool call', step: call(isBlocked ? 'result' : 'call') };
    case 'after-tool':
      return { activity: 'tool call', step: event.isInterrupted ? INTERRUPTED : call('result') };
    case 'permission':
    case 'dialog':
      return { activity: 'permission prompt', step: ask(event) };
    case 'idle':
      return { activity: 'stop', step: { type: 'rest', reason: 'stopped', hasHelpers: true } };
    case 'stop':
      return { activity: 'stop', step: stop('stopped') };
    case 'subagent-stop':
      return { activity: 'stop', step: stop('finished') };
    case 'teammate-idle':
      return { activity: 'pause', step: stop('stopped') };
    case 'interruption':
      return { activity: 'interruption', step: INTERRUPTED };
    case 'failure':
      return { activity: 'failure', step: { type: 'fail', reason: excerpt(event.message, LINE_LENGTH) } };
    case 'task-completion':
      return { activity: 'completion', step: ALIVE };
    case 'before-compaction':
    case 'after-compaction':
      return { activity: 'compaction', step: ALIVE };
    case 'end': {
      // The client goes on, with another conversation.
      const staysOpen = event.cause === 'clear' || event.cause === 'resume';
      return {
        activity: 'session end',
        step: staysOpen ? { type: 'rest', reason: 'started' } : { type: 'exit', reason: 'it quit' },
      };
    }
  }
}
