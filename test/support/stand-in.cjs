// Stands in for an interactive client, under whose name it is run. It draws an input box, runs the project's
// hooks, and notes in the file STAND_IN_LOG how it was started and each line that it is sent. A line that holds
// "work" begins a turn that never ends, and one that holds "crash" ends the program.
//
//   STAND_IN_FAULT   deaf: it ignores Enter. noisy: it adds words of its own to a paste. untrusting: it runs no hook.
//                    busy: its first turn goes on until it is sent "rest", or "fail" and the words of an error.
const { spawnSync } = require('node:child_process');
const { randomUUID } = require('node:crypto');
const fs = require('node:fs');
const { join } = require('node:path');

const [client, ...args] = process.argv.slice(2);
const { STAND_IN_LOG: log, STAND_IN_FAULT: fault } = process.env;
const isClaude = client === 'claude';
// A linked worktree gets the main one's hooks.
const gitFolder = spawnSync('git', ['rev-parse', '--git-common-dir'], { encoding: 'utf8' }).stdout.trim();
const settings = join(
  gitFolder || '.git',
  '..',
  isClaude ? '.claude/settings.local.json' : '.codex/hooks.json',
);
const resumed = isClaude
  ? args.find((_, index) => args[index - 1] === '--resume')
  : args[0] === 'resume' && args.at(-2);
const session = resumed || randomUUID();
let context;
let draft = '';
let status = 'Ready.';

function note(entry) {
  fs.appendFileSync(log, `${JSON.stringify(entry)}\n`);
}

function fire(event, fields) {
  if (fault === 'untrusting' || !fs.existsSync(settings)) return;
  const { command } = JSON.parse(fs.readFileSync(settings, 'utf8')).hooks[event][0].hooks[0];
  const input = JSON.stringify({
    hook_event_name: event,
    session_id: session,
    cwd: process.cwd(),
    ...fields,
  });
  const { stdout } = spawnSync(command, { shell: true, input, encoding: 'utf8' });
  return stdout && JSON.parse(stdout).hookSpecificOutput?.additionalContext;
}

function draw() {
  const rule = '─'.repeat(process.stdout.columns);
  const rows = [status, rule, `${isClaude ? '❯' : '›'} ${draft}`, rule];
  process.stdout.write(`\x1b[?25l\x1b[?2004h\x1b[H\x1b[2J${rows.join('\r\n')}`);
}

function take(line) {
  note({ line });
  if (line.includes('crash')) {
    console.log('\r\nOut of memory');
    process.exit(3);
  }
  if (line === 'rest') for (const stop_hook_active of [false, true]) fire('Stop', { stop_hook_active });
  if (line.startsWith('fail ')) {
    fire('StopFailure', { error: 'unknown', last_assistant_message: line.slice(5) });
  }
  if (!line.includes('work')) return;
  fire('UserPromptSubmit', { prompt: line });
  status = isClaude ? '✻ Thinking…' : '• Working (1s • esc to interrupt)';
}

fire('SessionStart', { source: resumed ? 'resume' : 'startup' });
if (args.length > 0) {
  context = fire('UserPromptSubmit', { prompt: args.at(-1) });
  // Twice, as a client does whose first stop is held.
  for (const stop_hook_active of fault === 'busy' ? [] : [false, true]) fire('Stop', { stop_hook_active });
}
process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (keys) => {
  for (const key of keys
    .replaceAll('\x1b[200~', '')
    .replaceAll('\x1b[201~', fault === 'noisy' ? ' and more' : '')) {
    if (key !== '\r') draft += key;
    else if (fault !== 'deaf') {
      take(draft);
      draft = '';
    }
  }
  draw();
});
process.stdout.on('resize', draw);
draw();
note({
  client,
  session,
  args: args.slice(0, -1),
  prompt: args.at(-1),
  context,
  cwd: process.cwd(),
  env: process.env,
});
