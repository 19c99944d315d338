import { itemsIn, textIn } from '../platform/json-values.ts';
import { unique } from '../platform/lists.ts';
import { linesOf } from '../platform/words.ts';
import type { ToolCall } from './event.ts';

// What adapters build their tool calls from.

/** The fields of a tool's input that say what it works on, most telling first. */
const SUBJECTS = ['file_path', 'filePath', 'pattern', 'url', 'query', 'description', 'skill', 'path'];
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)/;

/** A field on each line. A text of several lines is indented, so that none of them passes for a field. */
function inputText(input: unknown): string {
  const shown = (value: unknown): string =>
    (typeof value === 'string' ? value : JSON.stringify(value, null, 2)).replaceAll('\n', '\n  ');
  if (typeof input !== 'object' || input === null) return shown(input ?? '');
  return Object.entries(input)
    .map(([field, value]) => `${shown(field)}: ${shown(value)}`)
    .join('\n');
}

/** A call of a tool that popcorn knows nothing about. */
export function otherTool(name: string, id: string, input: unknown): ToolCall {
  return {
    kind: 'other',
    id,
    name,
    command: textIn(input, 'command'),
    files: [],
    subject: SUBJECTS.map((field) => textIn(input, field)).find(Boolean) ?? '',
    detail: () => inputText(input),
    taskUpdate: null,
    hasFailed: false,
    input,
  };
}

const wordsOf = (question: unknown): string => textIn(question, 'question') || textIn(question, 'message');

function questionText(question: unknown): string {
  const options = [...itemsIn(question, 'options'), ...itemsIn(question, 'choices')].map((option) =>
    typeof option === 'string'
      ? option
      : [textIn(option, 'label'), textIn(option, 'description')].filter(Boolean).join(': '),
  );
  return [wordsOf(question), ...options.map((option) => `- ${option}`)].join('\n');
}

/** A call that puts one question, or a list of them, to the human. */
export function questionCall(call: ToolCall): ToolCall {
  const listed = itemsIn(call.input, 'questions');
  const questions = listed.length > 0 ? listed : [call.input];
  const detail = (): string => questions.map(questionText).join('\n\n');
  return { ...call, kind: 'question', subject: wordsOf(questions[0]), detail };
}

/** A call that asks the human to approve a plan, which is in Markdown. */
export function planCall(call: ToolCall, plan: string): ToolCall {
  const [title = ''] = linesOf(plan.trim());
  return { ...call, kind: 'plan', subject: title.replace(/^#+\s*/, ''), detail: () => plan.trim() };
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
