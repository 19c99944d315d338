import { spawnSync } from 'node:child_process';
import { ENV, median, ms, POPCORN, printTable, timed } from './measure.js';
import { makeProject } from './sessions.js';

const REPORT_PEAK =
  "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

export function growth() {
  const sizes = [
    { tasks: 10, advice: 100, agents: 3, edits: 1000 },
    { tasks: 100, advice: 1000, agents: 10, edits: 10_000 },
    { tasks: 1000, advice: 10_000, agents: 100, edits: 2_560_000 },
    { tasks: 5000, advice: 50_000, agents: 500, edits: 2_560_000 },
  ];
  const rows = sizes.map((size) => {
    const cwd = makeProject(size);
    const time = (...args) => ms(median([0, 1, 2].map(() => timed([POPCORN, ...args], { cwd }))));
    const { stderr } = spawnSync(process.execPath, ['--import', REPORT_PEAK, POPCORN, 'status', '--json'], {
      cwd,
      env: ENV,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    return [
      Object.values(size)
        .map((amount) => amount.toLocaleString('en'))
        .join(' / '),
      time('status', '--json'),
      `${(Number(stderr) / 1024).toFixed(0)} MB`,
      time('session', 'task-claim', `${size.tasks}`, 'ada', 'driver'),
    ];
  });
  printTable(['Tasks / advice / agents / edits', '`status --json`', 'Its peak memory', '`task-claim`'], rows);
}
