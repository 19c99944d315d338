import { REPOSITORY } from './project.ts';

/** What a real client sent in one session, recorded by `npm run test:clients`. */
export const eventsFile = (client) => `${REPOSITORY}/test/fixtures/${client}-events.jsonl`;
export const parseEvents = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

// The fields of those events that the hook reads.

export const edit = (project, path, name = 'PreToolUse') => ({
  hook_event_name: name,
  tool_name: 'Edit',
  tool_input: { file_path: project.path(path), old_string: 'a', new_string: 'b' },
});
export const patch = (lines, name = 'PreToolUse') => ({
  hook_event_name: name,
  tool_name: 'apply_patch',
  tool_input: { command: `*** Begin Patch\n${lines}\n*** End Patch\n` },
});
export const bash = (command, name = 'PostToolUse') => ({
  hook_event_name: name,
  tool_name: 'Bash',
  tool_input: { command },
});
export const subagent = (type, id = `id-of-${type}`) => ({ agent_id: id, agent_type: type });

/** A hook's exit code and stderr, the reason of a block in either form, and the context for the model. */
export function answerOf({ exit, stdout, stderr }) {
  const output = stdout === '' ? {} : JSON.parse(stdout);
  const block = exit === 2 ? stderr : output.decision === 'block' ? output.reason : null;
  return { exit, stderr, output, block, context: output.hookSpecificOutput?.additionalContext ?? '' };
}

/** Sends one event, and gives the answer. */
export function hook(project, event, { client = 'claude', ...options } = {}) {
  const input = JSON.stringify({ session_id: 'main-session', cwd: project.root, ...event });
  return answerOf(project.run('hook', client, { input, ...options }));
}
