import { textIn } from '../platform/json-values.ts';
import { unique } from '../platform/lists.ts';
import { linesOf } from '../platform/words.ts';
import type { ToolCall } from './event.ts';

// What adapters build their tool calls from.

/** The fields of a tool's input that say what it works on, most telling first. */
const SUBJECTS = ['file_path', 'filePath', 'pattern', 'url', 'query', 'description', 'skill', 'path'];
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)/;

/** A call of a tool that popcorn knows nothing about. */
export function otherTool(name: string, id: string, input: unknown): ToolCall {
  return {
    kind: 'other',
    id,
    name,
    command: textIn(input, 'command'),
    files: [],
    subject: SUBJECTS.map((field) => textIn(input, field)).find(Boolean) ?? '',
    detail: () => JSON.stringify(input ?? {}, null, 2),
    taskUpdate: null,
    hasFailed: false,
    input,
  };
}

/** An edit of one file. */
export function fileEdit(call: ToolCall, path: string, detail: () => string): ToolCall {
  const file = path.trim().replace(/^~(?=\/)/, () => process.env.HOME ?? '~');
  return { ...call, kind: 'edit', command: '', files: file === '' ? [] : [file], detail };
}

/** The files of a patch as GPT models write it. A line is trimmed before it is taken for a header. */
export function filesInPatch(patch: string): string[] {
  const paths = patch.split('\n').map((line) => PATCH_HEADER.exec(line.trim())?.[1]?.trim() ?? '');
  return unique(paths.filter(Boolean));
}

export function patchEdit(call: ToolCall, patch: string): ToolCall {
  return {
    ...call,
    kind: 'edit',
    name: 'Edit',
    command: '',
    files: filesInPatch(patch),
    detail: () => patch,
  };
}

function marked(sign: '-' | '+', lines: string): string[] {
  return lines === '' ? [] : linesOf(lines.replace(/\n$/, '')).map((line) => sign + line);
}

export function replacementText(removed: string, added: string): string {
  return [...marked('-', removed), ...marked('+', added)].join('\n');
}
