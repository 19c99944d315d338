import { median, ms, POPCORN, printTable, timed, times, verdict } from './measure.js';
import { makeProject } from './sessions.js';

const RUNS = 41;

/** Each run is paired with a bare start of Node, so that a noisy moment slows both. */
function ratioOf(args, cwd, { input, between } = {}) {
  const pairs = Array.from({ length: RUNS }, (_, run) => {
    const pair = [timed(['-e', '0']), timed([POPCORN, ...args(run)], { cwd, input, exits: [0, 1] })];
    if (between) timed([POPCORN, ...between], { cwd });
    return pair;
  });
  const [bare, ours] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  return { bare, ours, ratio: ours / bare };
}

export function commands() {
  const [ordinary, large, longLog] = [
    makeProject(),
    makeProject({ tasks: 100, advice: 1000 }),
    makeProject({ edits: 1_000_000 }),
  ];
  const session =
    (...args) =>
    () => ['session', ...args];
  const event = (name, tool, input) => ({
    input: JSON.stringify({
      hook_event_name: name,
      agent_id: 'a',
      agent_type: 'ada',
      tool_name: tool,
      tool_input: input,
    }),
  });
  const hooks = [
    ['a Bash call', event('PostToolUse', 'Bash', { command: 'ls' })],
    ['before an edit', event('PreToolUse', 'Edit', { file_path: 'src/a.ts' })],
    ['after an edit', event('PostToolUse', 'Edit', { file_path: 'src/a.ts' })],
  ];
  const cases = [
    ['`session log`', 1.75, session('log', 'ada: a step'), ordinary],
    ['`session chat`', 1.75, session('chat', '6', 'bo', 'note', 'Fine'), ordinary],
    ['`session state`', 1.75, session('state', 'ada', 'driver', 'driving', '6'), ordinary],
    ['`session advice`', 1.75, (run) => ['session', 'advice', 'FYI', `FYI-6-${run}`, 'bo', 'Note'], ordinary],
    [
      '`task-claim`, large',
      3,
      session('task-claim', '100', 'extra2', 'advisor'),
      large,
      { between: ['session', 'task-release', '100', 'extra2'] },
    ],
    ['`health`, large', 3, session('health'), large],
    ['`close-check`, large', 3, session('close-check'), large],
    ...hooks.map(([name, options]) => [
      `\`hook\`, ${name}`,
      1.75,
      () => ['hook', 'claude'],
      ordinary,
      options,
    ]),
    ...hooks
      .slice(1)
      .map(([name, options]) => [
        `\`hook\`, ${name}, 1,000,000 edits`,
        3.5,
        () => ['hook', 'claude'],
        longLog,
        options,
      ]),
  ];
  const rows = cases.map(([name, most, ...run]) => {
    const { bare, ours, ratio } = ratioOf(...run);
    return [name, ms(ours), ms(bare), times(ratio), verdict(`${most}x`, ratio <= most)];
  });
  printTable(['Command', 'Median', '`node -e 0`', 'Ratio', 'Target'], rows);
}
