import { expect, test } from 'vitest';
import { hears, hookAs } from '../hooks/support.ts';
import { bash, edit, patch } from '../support/hook-events.ts';
import { commitFile, pair, plannedPair } from '../support/pairing.ts';
import { TEAM } from '../support/project.ts';

const CHECK = 'grep -q free fare.txt && { echo a trip is free; exit 1; } || true';
const tasks = (project) => project.status().tasks.map(({ status, review }) => `${status} ${review}`);

test('a task goes from submission to verdict, and the next begins in the same turn', () => {
  const project = plannedPair({ verify: CHECK });
  expect(pair(project, 'bo', 'ready', 'Zone 0').said).toMatch(/ada is told[^]*Next: .*end your turn/i);
  expect(pair(project, 'bo', 'approve')).toMatchObject({
    exit: 2,
    said: expect.stringContaining('has not submitted'),
  });

  commitFile(project, 'fare.txt', 'two a zone\n');
  const submitted = pair(project, 'ada', 'submit', 'Zones are priced.\nFor the lead: nothing else.').said;
  expect(submitted).toMatch(/The checks passed[^]*> Zone 0[^]*read ahead[^]*T2 Print a ticket/);
  expect(tasks(project)).toEqual(['in_progress submitted', 'open null']);
  expect(project.status().turn).toBe('bo');
  expect(pair(project, 'ada', 'approve').exit).toBe(2);
  expect(pair(project, 'ada', 'ready', 'Long names').said).toContain('READY for T2');

  expect(hears(project, 'bo')).toMatch(
    /> Zones are priced\.\n> For the lead[^]*passed[^]*\+two a zone[^]*pair approve/,
  );
  expect(hears(project, 'bo')).toBe('');
  pair(project, 'bo', 'flag', 'Old tickets are void');
  const head = project.git('rev-parse', 'HEAD');
  const approved = pair(project, 'bo', 'approve', 'Zone 0 is handled');
  expect(approved.said).toMatch(
    new RegExp(`${head.slice(0, 7)}[^]*T2 Print a ticket[^]*> Long names[^]*Next: Do T2`),
  );

  expect(hears(project, 'ada')).toMatch(/bo has approved T1[^]*ASSIGN/);

  const status = project.status();
  expect(tasks(project)).toEqual(['done approved', 'in_progress null']);
  expect(status.flags).toEqual([{ task: 'T1', agent: 'bo', text: 'Old tickets are void' }]);
  expect(status.attention).toEqual([]);
  expect(status.agents.flatMap(({ due }) => due)).toEqual([]);
  expect(project.read(`${TEAM}/snapshot-ada.md`)).toMatch(/fare\.txt[^]*passed/);
  expect(project.ok('summary')).toMatch(
    /Old tickets are void[^]*For the lead: nothing else.*Zone 0 is handled/,
  );
});

test('a failing check goes back to the driver with its output, and the navigator hears once it passes', () => {
  const project = plannedPair({ verify: CHECK });
  commitFile(project, 'fare.txt', 'free\n');
  const { said } = pair(project, 'ada', 'submit', 'Priced');
  expect(said).toMatch(/exited with 1\.\n[^]*> a trip is free[^]*Next: Make the checks pass/);
  expect(hears(project, 'bo')).not.toContain('Priced');
  expect(pair(project, 'bo', 'approve').exit).toBe(2);
  expect(tasks(project)[0]).toBe('in_progress null');

  commitFile(project, 'fare.txt', 'two\n');
  pair(project, 'ada', 'submit', 'No longer free');
  expect(hears(project, 'bo')).toMatch(/> Priced[^]*> No longer free[^]*\+two/);
  expect(pair(project, 'bo', 'approve').exit).toBe(0);
});

test('a failure that was there before the task is named as such', async () => {
  const project = plannedPair({ verify: 'exit 3' });
  expect(pair(project, 'ada', 'submit', 'Priced').said).toContain('failing before T1 began');
});

test('approval is tied to the code that was shown, and that the checks passed on', () => {
  const project = plannedPair({ verify: CHECK });
  commitFile(project, 'fare.txt', 'two\n');
  pair(project, 'ada', 'submit', 'Priced');
  expect(pair(project, 'bo', 'diff').said).not.toContain('pair diff');
  project.write('fare.txt', 'free\n');
  expect(pair(project, 'bo', 'approve')).toMatchObject({ exit: 2, said: expect.stringContaining('+free') });
  expect(pair(project, 'bo', 'approve')).toMatchObject({
    exit: 2,
    said: expect.stringContaining('have failed'),
  });
  expect(hears(project, 'ada')).toContain('a trip is free');
});

test('without snapshots, approval is tied to the code that was submitted', () => {
  const project = plannedPair();
  project.configure({ snapshots: false });
  pair(project, 'ada', 'submit', 'Priced');
  project.write('fare.txt', 'free\n');
  expect(pair(project, 'bo', 'approve').said).toContain('changed since it was submitted');
  pair(project, 'ada', 'submit', 'Priced');
  expect(pair(project, 'bo', 'approve').exit).toBe(0);
});

test('an objection passes the turn, and the completion confirms it', () => {
  const project = plannedPair();
  commitFile(project, 'fare.txt', 'free\n');
  pair(project, 'ada', 'submit', 'Priced');
  hears(project, 'bo');
  expect(pair(project, 'bo', 'advise', 'objection', 'fare.txt:1 is free').said).toContain('Raised OBJ-1-01');
  expect(pair(project, 'bo', 'advise', 'objection', 'fare.txt:1 is free').said).toContain('Raised OBJ-1-01');
  expect(pair(project, 'bo', 'approve').said).toContain('OBJ-1-01 is open');
  commitFile(project, 'fare.txt', 'two\n');
  expect(pair(project, 'ada', 'answer', 'obj-1-01', 'fixed', 'It costs two').said).toMatch(
    /Next: .*pair submit/,
  );
  expect(project.status().turn).toBe('ada');
  pair(project, 'ada', 'submit', 'It costs two now');
  expect(hears(project, 'bo')).toMatch(/answered FIXED[^]*-free\n\+two/);
  expect(pair(project, 'bo', 'approve').exit).toBe(0);
  expect(project.json(`${TEAM}/tasks/T1/meta.json`).completion_note).toMatch(/Priced[^]*OBJ-1-01: FIXED/);
  expect(project.status().attention).toEqual([]);
});

test('a retro is not asked for once it is in', () => {
  const project = plannedPair();
  project.session('retro-request');
  expect(pair(project, 'ada', 'retro', 'It went well').said).not.toContain('Hand in');
  expect(hears(project, 'ada')).not.toContain('Hand in');
  expect(hears(project, 'bo')).toContain('Hand in');
});

test('advice that goes with an approval is left to its author, and wakes nobody', () => {
  const project = plannedPair();
  pair(project, 'ada', 'submit', 'Priced');
  pair(project, 'ada', 'ready', 'Names');
  pair(project, 'bo', 'advise', 'smell', 'A long name');
  expect(pair(project, 'bo', 'approve').said).toContain('Your SML-1-01 is still open');
  expect(hookAs(project, 'ada', { hook_event_name: 'Stop' }).block).toBe(null);
});

test('a navigator on the reference script finds a submission in the chat, and its word there is enough', () => {
  const project = plannedPair();
  pair(project, 'ada', 'submit', 'Priced');
  expect(project.session('chat-read', '1', '0')).toMatch(/kind=submit\nPriced/);
  project.session('chat', '1', 'bo', 'review', 'Agreed, finish it');
  expect(pair(project, 'ada').said).toMatch(/Agreed, finish it[^]*task-complete T1 ada done/);
});

test.each([
  ['done, 9 passed and 0 failed', 'on', 'in_progress'],
  ['not done', 'paused', 'open'],
])('auto after the outcome "%s" is %s', (outcome, auto, next) => {
  const project = plannedPair();
  project.session('task-complete', '1', 'ada', outcome);
  const status = project.status();
  expect([status.auto, status.tasks[1].status]).toEqual([auto, next]);
});

test('auto checks a task that was completed without a verdict, and seats nothing on a failure', async () => {
  const project = plannedPair({ verify: CHECK });
  commitFile(project, 'fare.txt', 'free\n');
  project.session('task-complete', '1', 'ada', 'done');
  await expect.poll(() => project.status().auto).toBe('paused');
  expect(project.ok('auto', 'on')).toContain('The checks fail after T1');
  commitFile(project, 'fare.txt', 'two\n');
  project.ok('verify');
  expect(tasks(project)[1]).toBe('in_progress null');
});

test('a task that is added after the retros were requested is still seated', () => {
  const project = plannedPair({ plan: '# Fares\n- Price a trip\n' });
  expect(pair(project, 'ada', 'submit', 'Priced').said).toContain('pair retro');
  expect(pair(project, 'bo', 'approve').said).toContain('pair retro');
  project.write('../plan.md', '# Fares\n- Price a trip\n- Print a ticket\n').ok('plan', '../plan.md');
  expect(tasks(project)[1]).toBe('in_progress null');
  expect(project.status().agents.flatMap(({ due }) => due)).toEqual(['ready_due']);
});

test('what an agent wrote arrives whole and once, and past the size of a delivery says where the rest is', () => {
  const project = plannedPair();
  const [first, second] = ['one', 'two'].map((word) => `${`${word} `.repeat(1400)}end of ${word}`);
  pair(project, 'bo', 'ready', first);
  pair(project, 'bo', 'say', '-', { input: second });
  const deliveries = [hears(project, 'ada'), hears(project, 'ada')].join('\n');
  for (const text of [first, second]) expect(deliveries.split(text)).toHaveLength(2);
  expect(hears(project, 'ada')).toBe('');

  pair(project, 'ada', 'say', 'long '.repeat(3000));
  expect(hears(project, 'bo')).toMatch(
    /first \d+ of its 15001 characters\. Read the rest in .*tasks\/T1\/back-forth\.md/,
  );
  expect(hookAs(project, 'bo', { hook_event_name: 'Stop' }).block).toBe(null);
  expect(project.status().agents.flatMap(({ due }) => due)).toEqual([]);
});

test('a checkpoint brings its code, and says nothing of code when there is none', () => {
  const project = plannedPair();
  pair(project, 'bo', 'ready', 'Zone 0');
  pair(project, 'ada', 'log', 'Reading');
  expect(hears(project, 'bo')).not.toMatch(/pair diff|not seen/);
  project.write('fare.txt', 'two\n');
  pair(project, 'ada', 'log', 'Drafted');
  expect(hears(project, 'bo')).toMatch(/> ada: Drafted[^]*\+two/);
});

test('one patch is one edit, and a file of the last task is no conflict', () => {
  const project = plannedPair();
  pair(project, 'bo', 'ready', 'Zone 0');
  const lines = ['a', 'b', 'c'].map((name) => `*** Add File: ${name}.txt\n+${name}`).join('\n');
  const patched = hookAs(project, 'ada', patch(lines, 'PostToolUse'), { client: 'codex' });
  expect(patched.context).not.toContain('checkpoint');
  pair(project, 'ada', 'submit', 'Priced');
  pair(project, 'ada', 'ready', 'Names');
  pair(project, 'bo', 'approve');
  expect(hookAs(project, 'bo', edit(project, 'a.txt')).context).toBe('');
});

test('the brief teaches pair and the whole plan, in 2,500 characters beside what the user wrote', () => {
  const project = plannedPair({ verify: 'true' });
  project.ok('assign', 'T1', '--navigator', 'craftsman', '--reseat');
  const brief = project.ok('brief', 'craftsman');
  expect(brief.length - 'Ferry faresPrice a tripZones cost 2 each.Print a ticket'.length).toBeLessThan(2500);
  expect(brief).toMatch(/pair approve[^]*T2 Print a ticket/);
  expect(brief.split('Price a trip')).toHaveLength(2);
  expect(brief).not.toContain('advisor');
  const prompt = { hook_event_name: 'UserPromptSubmit', prompt: brief };
  expect(hookAs(project, 'craftsman', prompt).context).not.toContain('Price a trip');
});

test.each([
  [['finish'], 2, 'It has ready, submit'],
  [['submit'], 1, 'Usage: pair submit TEXT'],
  [['submit', '-m', 'Priced'], 2, 'does not take -m'],
  [['advise', 'nit', 'Names'], 2, 'not a type of advice'],
  [['ready', 'Zones'], 2, "READY is the navigator's"],
  [['--as', 'adda', 'say', 'Hello'], 2, 'Did you mean ada?'],
])('pair %j is refused with its cause', (words, exit, cause) => {
  expect(pair(plannedPair(), 'ada', ...words)).toMatchObject({ exit, said: expect.stringContaining(cause) });
});

test('a line of nothing but pair is allowed with its text as text, and no other', () => {
  const project = plannedPair();
  project.ok('hooks', 'install', 'claude');
  const launcher = /\S+(?= pair --as)/.exec(project.ok('brief', 'ada'))[0];
  const env = { POPCORN_AGENT: 'ada', PATH: `${launcher.replace(/popcorn$/, 'bin')}:${project.env.PATH}` };
  const allowed = (line, options = { env }) =>
    hookAs(project, 'ada', bash(line, 'PreToolUse'), options).output.hookSpecificOutput?.updatedInput
      ?.command;
  expect(allowed('pair say "`fare` costs $5" && pair log \'a\n# b\'')).toBe(
    "pair say '`fare` costs $5' && pair log 'a\n# b'",
  );
  expect(allowed('pair submit "$(cat <<\'EOF\'\nIt\'s "done"\nEOF\n)"')).toBe(
    `pair submit 'It'\\''s "done"'`,
  );
  expect(allowed("pair submit - <<'END'\n$HOME\nEND")).toBe("pair submit '$HOME'");
  for (const line of [
    'pair say "$(id)"',
    'pair say a; rm b',
    'pair say a > b',
    'pair say `id`',
    'pair diff | sh',
    'X=1 pair',
  ]) {
    expect(allowed(line), line).toBe(undefined);
  }
  expect(allowed('pair say a', {})).toBe(undefined);
});
