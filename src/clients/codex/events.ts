import { unique } from '../../platform/lists.ts';
import { toolInput, type EventReader, type HookEvent } from '../hook-event.ts';

const FILE_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)/;

/** Codex trims a line before it looks for a header. */
function filesInPatch(patch: string): string[] {
  const paths = patch.split('\n').map((line) => FILE_HEADER.exec(line.trim())?.[1]?.trim() ?? '');
  return unique(paths.filter(Boolean));
}

/** Codex also applies a patch that comes as a shell command. */
function isPatch(event: HookEvent): boolean {
  const isInShell = event.tool_name === 'Bash' && /^\s*apply_?patch\s+<</.test(toolInput(event, 'command'));
  return event.tool_name === 'apply_patch' || isInShell;
}

export const codexEvents: EventReader = {
  isEdit: isPatch,
  editedFiles: (event) => (isPatch(event) ? filesInPatch(toolInput(event, 'command')) : []),
  // A patch that did not apply is reported through the same event as one that did.
  hasFailed: ({ tool_response: response }) =>
    typeof response === 'string' && /^(Exit code: [1-9]|apply_patch verification failed)/.test(response),
  showsContext: (event) => event.review_only !== true,
  replyRoom: 7500,
  sessionVariable: 'CODEX_THREAD_ID',
  isHeadless: (commandLine) =>
    /^\S*codex\S* (-\S+ ([^-\s]\S* )?){0,20}(exec|e|review)( |$)/.test(commandLine),
  isShared: (commandLine) => !/^\S*codex\S*(?! app-server)( |$)/.test(commandLine),
};
