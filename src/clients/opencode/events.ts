import { amountIn, textIn, valueIn } from '../../platform/json-values.ts';
import type { ClientHooks } from '../adapter.ts';
import type { EventKinds } from '../command-hooks.ts';
import { hookEvent, type HookEvent, type ToolCall } from '../event.ts';
import { fileEdit, otherTool, patchEdit, questionCall, replacementText } from '../tools.ts';

// The payloads come from data/opencode-plugin.js, which names them as OpenCode names its callbacks and events.

const EVENTS: EventKinds = {
  'session.created': 'start',
  'chat.message': 'prompt',
  'tool.execute.before': 'before-tool',
  'tool.execute.after': 'after-tool',
  'permission.asked': 'permission',
  'session.idle': 'stop',
  'session.aborted': 'interruption',
  'session.error': 'failure',
  'session.compacting': 'before-compaction',
  'session.compacted': 'after-compaction',
  dispose: 'end',
};
const OF_SUBAGENTS: EventKinds = {
  start: 'subagent-start',
  stop: 'subagent-stop',
  interruption: 'subagent-stop',
};

function toolOf(payload: unknown): ToolCall | null {
  const name = textIn(payload, 'tool');
  const args = valueIn(payload, 'args');
  const text = (field: string): string => textIn(args, field);
  const call = otherTool(name, textIn(payload, 'callID'), args);
  switch (name) {
    case '':
      return null;
    case 'bash':
      return { ...call, kind: 'command' };
    case 'write':
    case 'edit':
    case 'multiedit':
      return fileEdit({ ...call, name: 'Edit' }, text('filePath'), () =>
        replacementText(text('oldString'), text('newString') || text('content')),
      );
    case 'question':
      return questionCall(call);
    case 'apply_patch':
      return patchEdit(call, text('patchText'));
    default:
      return call;
  }
}

function read(payload: unknown): HookEvent | null {
  const text = (field: string): string => textIn(payload, field);
  const name = text('type');
  const kind = Object.hasOwn(EVENTS, name) ? EVENTS[name] : undefined;
  if (kind === undefined) return null;
  const isSubagent = text('parentID') !== '';
  return hookEvent({
    kind: (isSubagent ? OF_SUBAGENTS[kind] : undefined) ?? kind,
    name,
    session: text('parentID') || text('sessionID'),
    subagent: isSubagent ? text('sessionID') : '',
    agentType: isSubagent ? text('agent') : '',
    transcript: text('transcript'),
    cwd: text('directory'),
    model: text('model'),
    window: amountIn(payload, 'window'),
    tool: toolOf(payload),
    prompt: text('prompt'),
    lastWords: text('lastWords'),
    message: text('error'),
    cause: text('cause'),
    wasHeld: valueIn(payload, 'wasHeld') === true,
    // The plugin adds it to the call's result, which a call that is refused or fails never has.
    showsContext: kind !== 'before-tool',
  });
}

export const opencodeHooks: ClientHooks = {
  read,
  // Even an empty answer tells the plugin that the project uses popcorn.
  write: (_, { block, context, allow, notice }) => ({ stdout: { block, context, allow, notice } }),
  replyRoom: 9500,
};
