import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { assign } from '../../src/actions/assign.ts';
import { requestRetros } from '../../src/actions/close-out.ts';
import { nudge } from '../../src/actions/nudge.ts';
import { reserve } from '../../src/actions/holds.ts';
import { boardAt } from '../../src/board/board.ts';
import { BOARD_KINDS, loadProject } from '../../src/board/sources.ts';
import { statusJson } from '../../src/board/status.ts';
import { timelineOf } from '../../src/board/timeline.ts';
import { Cast } from '../../src/demo/cast.ts';
import { EDIT_LOG } from '../../src/protocols/pairing/files.ts';
import { editLine } from '../../src/protocols/pairing/formats/edits.ts';
import { completeTask } from '../../src/protocols/pairing/operations/completion.ts';
import { initTeam } from '../../src/protocols/pairing/operations/init.ts';
import { closeTeam } from '../../src/protocols/pairing/operations/lifecycle.ts';
import { releaseSeat } from '../../src/protocols/pairing/operations/seats.ts';
import { editLogOf } from '../../src/protocols/pairing/session.ts';
import { Recorder } from '../../src/recording/recorder.ts';
import { Recording } from '../../src/recording/recording.ts';
import { UserError } from '../../src/platform/errors.ts';
import { noFiles, readChanges } from '../../src/files/reading/files.ts';
import { pairProject, Project, scratchFolder, TEAM } from '../support/project.ts';
import { seeded, trickyText } from '../support/properties.ts';

const thresholds = { idleMinutes: 5, staleMinutes: 15 };
const HEADER = '{"format":"popcorn-recording","version":1,"started":"2026-03-09T12:00:00Z"}\n';

const OPERATIONS = {
  assign: (team) => assign(team, {}),
  complete: (team, cast, agent, task) => completeTask(team, task, agent, 'done', 'Done'),
  release: (team, cast, agent, task) => releaseSeat(team, task, agent),
  log: (team, cast, agent, task, text) => cast.log(text),
  chat: (team, cast, agent, task, text) => cast.chat(task, agent, 'note', text),
  edit: (team, cast, agent, task, text) => cast.edit(agent, 'src/a.ts', text),
  object: (team, cast, agent, task, text) => cast.advise('OBJECTION', `OBJ-${task}-01`, agent, text),
  resolve: (team, cast, agent, task, text) => cast.resolve(agent, `OBJ-${task}-01`, 'FIXED', text),
  state: (team, cast, agent, task, text) => cast.state(agent, 'advisor', 'navigating', task, text),
  nudge: (team, cast, agent, task, text) =>
    nudge(team.root, boardAt(loadProject(team, thresholds), Date.now()), { agent, text }),
  reserve: (team, cast, agent) =>
    reserve(team, { agent, scope: 'src', minutes: 5, task: null, takesOverStale: false }),
  retros: (team) => requestRetros(team),
  tear: async (team, cast, agent) =>
    fs.writeFileSync(join(team.root, TEAM, `agent-state/${agent}.json`), '{"ro'),
  remove: async (team) => fs.rmSync(join(team.root, TEAM, 'ADVICE.md'), { force: true }),
  close: (team) => closeTeam(team, true),
};

test('a replay ends in the live status, and seeking to a moment equals playing to it', async () => {
  const folder = scratchFolder();
  const names = fc.constantFrom('assign', 'assign', ...Object.keys(OPERATIONS));
  const steps = fc.array(
    fc.tuple(names, fc.constantFrom('ada', 'bo'), fc.constantFrom('1', '2'), trickyText, fc.boolean()),
    { maxLength: 20, size: 'max' },
  );
  const property = fc.asyncProperty(
    steps,
    fc.array(fc.nat(), { minLength: 4, maxLength: 4 }),
    async (sequence, seeks) => {
      const team = { root: fs.mkdtempSync(join(folder, 'run-')), team: 'ferry' };
      await initTeam(team.root, { name: 'ferry', agents: ['ada', 'bo'] });
      const recording = new Recording('test');
      const recorder = new Recorder(
        { ...team, thresholds, poll: true },
        { write: (text) => recording.add(text), close() {} },
        { onFault: expect.fail },
      );
      for (const [name, agent, task, text, isSeenAtOnce] of sequence) {
        await OPERATIONS[name](team, new Cast(team), agent, task, text).catch((error) =>
          expect(error).toBeInstanceOf(UserError),
        );
        if (isSeenAtOnce) recorder.show('ferry');
      }
      recorder.stop();

      const shown = (files) => statusJson(boardAt(files, recording.startedAt + recording.duration));
      expect(shown(recording.filesAt(Infinity))).toEqual(shown(loadProject(team, thresholds)));
      for (const count of seeks.map((seek) => seek % (recording.changes.length + 1))) {
        const played = recording.changes
          .slice(0, count)
          .reduce((files, change) => readChanges(files, [change]), noFiles(BOARD_KINDS));
        expect(shown(recording.filesAfter(count))).toEqual(shown(played));
      }
      fs.rmSync(team.root, { recursive: true });
    },
  );
  await fc.assert(property, seeded(40));
});

test('seeking both ways across keyframes gives the same files as playing', () => {
  const recording = new Recording('long');
  const step = (t, op, path, text) => `${JSON.stringify({ t, op, path, at: t, text })}\n`;
  recording.add(HEADER + step(0, 'write', '@team', 'ferry'));
  for (let t = 1; t <= 3500; t += 1) {
    recording.add(step(t, 'append', `${TEAM}/LOG.md`, `\n### Checkpoint\n${t}\n`));
  }
  for (const t of [3500, 999, 2001, 1500, 3499, 1]) {
    expect(timelineOf(boardAt(recording.filesAt(t), 0).histories).map(({ text }) => Number(text))).toEqual(
      Array.from({ length: t }, (_, index) => index + 1),
    );
  }
});

test('a seek dates the edits as playing does, over days and when the log is emptied', () => {
  const recording = new Recording('edits');
  const start = Date.parse('2026-03-09T23:00:00Z');
  const minutes = [0, 30, 70, 3000, 3001, 2990, 3010, 3011];
  const steps = minutes.map((minute, t) => {
    const at = start + minute * 60_000;
    const text = editLine(at, 'ada', `src/${t}.ts`, null);
    return { t, op: t === 6 ? 'write' : 'append', path: EDIT_LOG, at, text };
  });
  recording.add(HEADER + steps.map((step) => `${JSON.stringify(step)}\n`).join(''));
  const minutesAt = (t) => editLogOf(recording.filesAt(t)).window.map(({ at }) => (at - start) / 60_000);
  expect([minutesAt(7), minutesAt(5)]).toEqual([minutes.slice(6), minutes.slice(0, 6)]);
});

async function startRecording(project) {
  const recorder = project.start('record', '-o', '../session.jsonl');
  await expect.poll(() => recorder.stderr).toContain('Recording to');
  return recorder;
}

test("recording ends at the team's close, keeps the edits that closing wipes, and holds nothing else", async () => {
  const project = pairProject()
    .write('.env', 'SECRET')
    .write(`${TEAM}/stray.txt`, 'SECRET')
    .write('../outside.md', 'SECRET');
  fs.symlinkSync(project.path('../outside.md'), project.path(`${TEAM}/handoff-ada.md`));
  for (let index = 0; index < 500; index += 1) {
    project.append(`${TEAM}/LOG.md`, `\n### Checkpoint\nA long history, entry ${index}\n`);
  }
  project.append('.popcorn-xp/context-store.log', '10:00:00  EDIT       ada  src/fare.ts (marked dirty)\n');
  const recorder = await startRecording(project);
  project.session('task-release', '1', 'bo');
  project.session('close', '--force');
  expect(await recorder.exited).toBe(0);

  const text = project.read('../session.jsonl');
  expect(text).not.toContain('SECRET');
  expect(
    text
      .split('\n')
      .filter((line) => line.includes('LOG.md'))
      .map((line) => line.length < 300),
  ).toEqual([false, true]);
  expect(JSON.parse(project.ok('replay', '../session.jsonl', '--at', '0', '--json'))).toMatchObject({
    closed: false,
    tasks: [{ navigator: 'bo' }],
  });
  expect(JSON.parse(project.ok('replay', '-', '--json', { input: text }))).toEqual(project.status());
  const recording = new Recording('test');
  recording.add(text);
  expect(timelineOf(boardAt(recording.filesAt(Infinity), Date.now()).histories)).toContainEqual(
    expect.objectContaining({ kind: 'edit', text: 'src/fare.ts' }),
  );
  expect(project.refused('record', '-o', '../session.jsonl')).toContain('never overwritten');
});

test('a killed recorder leaves a recording that plays, and a torn last line is only a warning', async () => {
  const project = pairProject();
  const recorder = await startRecording(project);
  project.session('advice', 'FYI', 'FYI-1-01', 'bo', 'Still here');
  await expect.poll(() => project.read('../session.jsonl')).toContain('Still here');
  recorder.child.kill('SIGKILL');
  await recorder.exited;
  project.append('../session.jsonl', '{"t":99,"op":"app');
  const { exit, stdout, stderr } = project.run('replay', '../session.jsonl', '--at', 'end', '--json');
  expect([exit, JSON.parse(stdout).advice[0].detail, stderr]).toEqual([
    0,
    'Still here',
    expect.stringContaining('cut short'),
  ]);
});

test('replay writes nothing whatever a recording names, and refuses what it cannot play', () => {
  const project = new Project();
  project.write(
    'evil.jsonl',
    `${HEADER}{"t":0,"op":"write","path":"../escaped","at":0,"text":"x"}\n{"t":0,"op":"write","path":"@team","at":0,"text":"../.."}\n`,
  );
  project.write('newer.jsonl', HEADER.replace('"version":1', '"version":2')).write('notes.txt', 'hello\n');
  const before = project.snapshot();
  project.ok('replay', 'evil.jsonl', '--json');
  expect([project.snapshot(), project.has('../escaped')]).toEqual([before, false]);
  expect(project.refused('replay', 'newer.jsonl', '--json')).toContain('format version 2');
  expect(project.refused('replay', 'notes.txt', '--json')).toContain('not a popcorn recording');
  expect(project.refused('replay', 'missing.jsonl', '--json')).toContain('no such file');
});
