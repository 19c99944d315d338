import { besideBareNode } from './measure.js';
import { makeProject, sized } from './sessions.js';
import { addTable, ms, times, verdict } from './tables.js';

const session = (...words) => ({ args: () => ['session', ...words] });
const pair = (agent, ...words) => ({ args: () => ['pair', '--as', agent, ...words] });

function hook(event, tool, input) {
  const payload = {
    hook_event_name: event,
    agent_id: 'a',
    agent_type: 'ada',
    tool_name: tool,
    tool_input: input,
  };
  return { args: () => ['hook', 'claude'], input: JSON.stringify(payload) };
}

/** `task` is the one under way. */
const frequent = (task) => ({
  '`pair say`': pair('bo', 'say', 'Fine'),
  '`pair log`': pair('ada', 'log', 'A step'),
  '`session log`': session('log', 'ada: a step'),
  '`session chat`': session('chat', task, 'bo', 'note', 'Fine'),
  '`session state`': session('state', 'ada', 'driver', 'driving', task),
  '`session advice`': { args: (run) => ['session', 'advice', 'FYI', `FYI-${task}-${run}`, 'bo', 'Note'] },
  'Hook after a shell command': hook('PostToolUse', 'Bash', { command: 'ls' }),
  'Hook before an edit': hook('PreToolUse', 'Edit', { file_path: 'src/a.ts' }),
  'Hook after an edit': hook('PostToolUse', 'Edit', { file_path: 'src/a.ts' }),
});

const occasional = (task) => ({
  '`session task-claim`': {
    ...session('task-claim', task, 'extra2', 'advisor'),
    undo: ['session', 'task-release', task, 'extra2'],
  },
  '`session health`': { ...session('health'), exits: [0, 1] },
  '`session close-check`': { ...session('close-check'), exits: [0, 1] },
});

function measure(title, size, target, groups) {
  const cwd = makeProject(size);
  const cases = groups.flatMap((group) => Object.entries(group(String(size.tasks))));
  const rows = cases.map(([name, { args, ...options }]) => {
    const { ours, bare, ratio } = besideBareNode(args, { cwd, ...options });
    return [name, ms(ours), ms(bare), times(ratio), verdict(`${target}x`, ratio <= target)];
  });
  addTable([title, 'Median', '`node -e 0`', 'Ratio', 'Target'], rows);
}

export function commands() {
  measure('An ordinary session', sized(1), 1.7, [frequent]);
  measure('10 times that', sized(10), 3, [frequent, occasional]);
}
