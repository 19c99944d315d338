import fs from 'node:fs';
import { expect, test } from 'vitest';
import { LoopProject, PLAN } from '../protocols/loop/support.ts';
import { pairProject, Project, TEAM, teamProject } from '../support/project.ts';
import { writeRecording } from '../support/recording.ts';
import { Terminal } from '../support/terminal.ts';

test.each([
  [120, 40],
  [50, 30],
])('a lead takes a session from assignment to close with the keys alone, at %ix%i', async (...size) => {
  const project = new Project().write('../editor', '#!/bin/sh\necho "- Pair sooner." >> "$1"\n');
  fs.chmodSync(project.path('../editor'), 0o755);
  const lead = await new Terminal(project, [], { size, env: { EDITOR: project.path('../editor') } }).shows(
    'popcorn demo',
  );
  project.ok('init', 'ferry', '--agents', 'ada,bo');
  await lead.shows('No driver');

  await lead
    .type('a', 'Price a trip', 'tab', 'tab', 'tab', 'src/fare.ts')
    .shows(/Outcome: T1 Price a trip: driver ada/);
  await lead.type('enter').shows('Driver · ada', 'Navigator · bo', 'src/fare.ts');
  project.session('log', 'ada: zones load');
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  await lead.shows('zones load', '■ 1 blocking', 'OBJ-1-01 BLOCKS');

  await lead.type('n', 'enter').shows(/nudge queued: OBJ-1-01 blocks T1/);
  project.session('log', 'ada: reading it');
  await lead.shows('nudge delivered');
  project.session('chat', '1', 'ada', 'answer', 'On it');
  await lead.shows('nudge answered');
  await lead.type('x', 'Charged now', 'enter').shows('OBJ-1-01 is FIXED');
  await lead.lacks('blocking');
  project.session('task-complete', '1', 'ada', 'done');
  await lead.shows('Last driver · ada');

  await lead.type('a', 'Transfers', 'enter').shows('Driver · bo', 'Navigator · ada');
  await lead.type('r').shows('Retros have not been requested');
  await lead.type('enter').shows('0 of 2 handed in');
  for (const agent of ['ada', 'bo']) project.session('retro', agent, `${agent} liked it`);
  await lead.shows('2 of 2 handed in', 'bo liked it');

  await lead.type('escape', 'c').shows('✗ bo holds the driver lock', '✗ T2 is in progress', 'with 3 failing');
  await lead.type('down', 'enter', 'Out of time', 'enter').shows('✓ No seat is held');
  await lead.type('G', 'up', 'up', 'up', 'enter').shows('ada and bo not shut down yet');
  await lead.type('down', 'enter').shows('placeholders', 'Close the team');
  await lead.type('c').shows('Close ferry?');
  await lead.type('y').shows('Closed ferry', 'This team is closed');

  expect(project.read(`${TEAM}/RETRO.md`)).toMatch(/Driver\(s\): ada \(T1\), bo \(T2\)[^]*- Pair sooner\./);
  expect(project.json(`${TEAM}/.closed.json`).close_check_skipped).toBe(false);
  lead.type('q');
  expect([await lead.exited, lead.isRestored]).toEqual([0, true]);
});

test('forcing a close asks twice', async () => {
  const project = pairProject();
  const lead = await new Terminal(project).shows('Driver · ada');
  await lead.type('c', 'c', 'y').shows('Really force it?');
  await lead.type('enter', 'n').shows('Close anyway');
  expect(project.has(`${TEAM}/.closed.json`)).toBe(false);
  await lead.type('c', 'y', 'y').shows('Closed ferry by force');
});

test('a failed action says why, and keeps what was typed', async () => {
  const project = pairProject();
  const lead = await new Terminal(project).shows('Driver · ada');
  project.write(`${TEAM}/.closed.json`, '{}');
  await lead.type('n', 'Mind the gap', 'enter').shows(/Mind the gap[^]*✗ Team ferry is closed/);
  expect(project.read(`${TEAM}/tasks/T1/back-forth.md`)).not.toContain('Mind the gap');
  fs.rmSync(project.path(`${TEAM}/.closed.json`));
  await lead.type('enter').shows('nudge queued: Mind the gap');
});

test('text fields take paste, wide characters and the editing keys', async () => {
  const project = pairProject();
  const lead = await new Terminal(project).shows('Driver · ada');
  await lead
    .type(
      'n',
      'wrong word',
      '\x17',
      '渡し🚢',
      'backspace',
      '\x01',
      '\x1b[3~',
      'W',
      '\x05',
      '\x1b[200~ q\r\x1b[31mtwo\x1b[201~',
    )
    .shows(/Wrong 渡し q .*\n.* two/);
  await lead.type('enter').shows('Queued for ada');
  expect(project.status().messages.at(-1).text).toBe('Wrong 渡し q\ntwo');
});

test('--read-only offers nothing that writes, and watching changes nothing', async () => {
  const project = pairProject();
  const before = project.snapshot();
  const lead = await new Terminal(project, ['--read-only']).shows('read-only', 'Driver · ada');
  expect(lead.lines.at(-1)).not.toMatch(/assign|nudge|resolve/);
  await lead.type('a').shows('The console is read-only');
  await lead.type('r', 'enter', 'e', 'escape', 'c', 'enter', 'c', 'y', 'y', '\x03').exited;
  expect(project.snapshot()).toEqual(before);
});

test('scrolling up pauses following, and G resumes it', async () => {
  const project = teamProject();
  const log = (from, to) =>
    project.append(
      `${TEAM}/LOG.md`,
      Array.from({ length: to - from }, (_, index) => `\n### Checkpoint\nstep ${from + index}.\n`).join(''),
    );
  log(0, 50);
  const lead = await new Terminal(project, [], { size: [80, 24] }).shows('Agents');
  await lead.type('3', 'k').shows('paused');
  log(50, 100);
  await lead.shows('paused, 50 below', 'step 49.');
  await lead.type('G').shows('step 99.');
});

test('the console follows the active team, shows a closed one on request, and warns of a torn file', async () => {
  const project = pairProject();
  const lead = await new Terminal(project).shows('Driver · ada');
  project.session('close', '--force');
  project.ok('init', 'tram');
  project.write('.popcorn-xp/tram/agent-state/dee.json', '{\n"role": ');
  await lead.shows('popcorn  tram', 'agent-state/dee.json:2: is not valid JSON');
  await lead.type('t').shows(/ferry .* closed/);
  await lead.type('G', 'enter').shows('popcorn  ferry  closed');
});

test('the lead posts to the mailbox and releases a hold, in a project with no team', async () => {
  const project = new Project();
  project.ok('comms', 'init', 'ADA', 'BO');
  project.ok('comms', 'post', 'QUESTION', 'which port?', '--as', 'ADA');
  project.ok('agent', 'reserve', 'src', '--as', 'BO');
  const lead = await new Terminal(project).shows('ADA wants an answer from BO', '5 Holds  6 Mail');
  await lead.type('!', '8080', 'enter').shows('Nothing needs you');
  expect(project.read('.agents/comms/LEAD.md')).toMatch(
    /ANSWER: on which port\?\nRe: .*QUESTION: which port\?\n\n8080/,
  );
  await lead.type('5', 'u', 'y').shows('Nobody holds anything');
  expect(project.ok('agent', 'inbox', '--as', 'BO')).toContain('The lead has released');
});

test('a key starts and stops a recording, and another copies a brief', async () => {
  const project = pairProject();
  const lead = await new Terminal(project).shows('Driver · ada');
  await lead.type('R').shows('● REC');
  await lead.type('R', 'y').shows('clipboard');
  const file = fs.readdirSync(project.root).find((name) => name.endsWith('.jsonl'));
  expect(JSON.parse(project.ok('replay', file, '--json')).tasks).toMatchObject([{ driver: 'ada' }]);
  expect(Buffer.from(/\x1b\]52;c;([^\x07]+)/.exec(lead.raw)[1], 'base64').toString()).toContain(
    'You are ada',
  );
});

test("a replay is the whole console on the recording's clock", async () => {
  const project = writeRecording(new Project());
  const reviewer = await new Terminal(project, ['replay', 'session.jsonl', '--at', '0']).shows(
    'replay',
    /paused +0:00 ●─+!.*z.*n.*✓.* 12:30/,
  );
  await reviewer.type(']').shows('■ 1 blocking', 'objection: OBJ-1-01');
  await reviewer.type(']').shows('○ idle 5m', 'stall: ada');
  await reviewer.type('.').shows('nudge queued');
  await reviewer.type(',', '0').lacks('blocking');
  await reviewer.type('n').shows('A replay is read-only');
  await reviewer.type('++++++', 's', ' ').shows(/end +skip 12:30/, '✓ OBJ-1-01');
  await reviewer.type('left', '2').shows('Price a trip', 'On it');
});

test('the demo shows an objection, an idle agent, a rotation and a close-out, and cleans up', async () => {
  const project = new Project();
  const { stdout, exit } = project.run('demo', '--speed', '20', '--record', 'demo.jsonl');
  expect([exit, stdout]).toEqual([
    0,
    expect.stringMatching(/objection +OBJ-1-01[^]*expert +T2 +claim +driver[^]*session closed/),
  ]);
  project.ok('export', 'demo.jsonl', '-o', 'demo.md');
  expect(project.read('demo.md')).toContain('scout was silent');
  const lead = await new Terminal(project, ['demo']).shows('scripted demo', 'Driver · craftsman');
  await lead.type('n', 'Hello', 'enter').shows('nudge answered: Hello');
  await lead.type('q').exited;
  expect(fs.readdirSync(project.env.TMPDIR)).toEqual([]);
});

test('a loop is reviewed, sent back, approved and merged by key, and outlives the console', async () => {
  const project = new LoopProject({ build: 'echo hullo > greeting.txt' }).reach('spec');
  const first = await new Terminal(project).shows('greet');
  await first.type('!').shows('The project gets a file that says hello');
  project.script({
    plan: `while ! test -e ${project.base}/go; do sleep 0.05; done; printf '${PLAN}' > "$POPCORN_OUTPUT"`,
  });
  await first.type('a', 'y').shows('running');
  first.pty.kill('SIGHUP');
  await first.exited;
  project.write('../go', '');

  const lead = await new Terminal(project).shows('greet');
  await lead.type('7').shows('Look for the word');
  await lead.type('a', 'y').shows('exited with 1', 'CRITICAL');
  project.script({ build: 'echo hello > greeting.txt' });
  await lead.type('x', 'Spell it right', 'enter').shows('+ hello', 'a approve');
  expect(project.lastPacket()).toContain('Spell it right');
  await lead.type('a', 'y').shows('m merge');
  await lead.type('m', 'y').shows(/greet +done/);
  expect(project.read('greeting.txt')).toBe('hello\n');
});

test('the Agents pane says in words that an agent last read the chat', async () => {
  const project = teamProject();
  const event = { event: 'cursor_ack', recorded_at: new Date().toISOString(), payload: { agent: 'bo' } };
  project.write(`${TEAM}/events.jsonl`, `${JSON.stringify(event)}\n`);
  const lead = await new Terminal(project, [], { size: [160, 40] }).shows('last: read the chat');
  expect(lead.screen).not.toContain('last: cursor');
});
