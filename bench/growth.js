import { join } from 'node:path';
import { besideBareNode, ENV, POPCORN, timed } from './measure.js';
import { makeProject } from './sessions.js';
import { STORES, TRANSCRIPT } from './stores.js';
import { addTable, ms, times, verdict } from './tables.js';

const SCALES = [1, 10, 100];

/** What a client sends after an edit, which is the event with the most to read and write. */
function afterEdit(cwd) {
  const input = JSON.stringify({
    hook_event_name: 'PostToolUse',
    session_id: 'bench',
    transcript_path: join(cwd, TRANSCRIPT),
    cwd,
    tool_name: 'Edit',
    tool_input: { file_path: 'src/a.ts' },
  });
  return { cwd, input, env: { ...ENV, POPCORN_AGENT: 'ada' } };
}

function statusTime(cwd) {
  return Math.min(...[0, 1, 2].map(() => timed([POPCORN, 'status', '--json'], { cwd })));
}

export function growth() {
  const rows = STORES.map(({ name, ordinary, project }) => {
    const projects = SCALES.map((scale) => makeProject(project(ordinary * scale)));
    const [small, medium, large] = projects.map(statusTime);
    const cwd = projects[1];
    const hook = besideBareNode(() => ['hook', 'claude'], afterEdit(cwd)).ratio;
    const log = besideBareNode(() => ['session', 'log', 'ada: a step'], { cwd }).ratio;
    return [
      `${name}, ${ordinary}`,
      ms(small),
      ms(medium),
      ms(large),
      times(hook),
      times(log),
      verdict('linear; 3x', large <= 10 * medium && Math.max(hook, log) <= 3),
    ];
  });
  addTable(
    [
      'Store, and its ordinary size',
      '`status --json`',
      'At 10 times',
      'At 100 times',
      'Hook at 10 times',
      '`session log` at 10 times',
      'Target',
    ],
    rows,
  );
}
