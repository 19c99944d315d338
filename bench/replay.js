import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ENV, median, POPCORN, SCRATCH, usage } from './measure.js';
import { Watched } from './pty.js';
import { EDIT_LOG, editLine, iso, sessionFiles, TEAM } from './sessions.js';
import { addTable, count, megabytes, ms, verdict } from './tables.js';

const LENGTH = 8 * 3_600_000;
const START = Date.parse('2026-03-09T08:00:00Z');

/** Eight hours: of every twenty changes, ten are edits, five heartbeats, and the rest a checkpoint, a chat message, a state and two events. */
function writeRecording(path, changes) {
  const lines = [{ format: 'popcorn-recording', version: 1, started: iso(START) }];
  const add = (t, op, file, text, more) => lines.push({ t, op, path: file, at: START + t, text, ...more });
  const files = { '@team': 'bench', ...sessionFiles({ at: START }) };
  for (const [file, text] of Object.entries(files)) add(0, 'write', file, text);
  let logLength = files[`${TEAM}/LOG.md`].length;
  for (let number = 1; number <= changes; number += 1) {
    const t = Math.round((number * LENGTH) / changes);
    const at = iso(START + t);
    const turn = number % 20;
    const step = `ada: step ${number - turn} is in`;
    const event = (name, payload) =>
      add(
        t,
        'append',
        `${TEAM}/events.jsonl`,
        `${JSON.stringify({ event: name, recorded_at: at, payload: { task: 'T6', ...payload } })}\n`,
      );
    if (number % 1000 === 0) {
      add(
        t,
        'append',
        `${TEAM}/ADVICE.md`,
        number % 2000 === 0
          ? `\n### OBJ-6-${number - 1000} — FIXED\nDone\n`
          : `\n### OBJECTION OBJ-6-${number} — open (by bo)\nWrong\n`,
      );
    } else if (number % 1000 === 1) {
      add(t, 'splice', `${TEAM}/LOG.md`, 'X', { start: logLength - 3, end: logLength - 2 });
    } else if (turn < 10) add(t, 'append', EDIT_LOG, editLine(`src/file-${number}.ts`, 'ada', START + t));
    else if (turn < 15) {
      add(
        t,
        'write',
        '.popcorn-xp/.console/presence/ada.json',
        JSON.stringify({
          version: 1,
          agent: 'ada',
          at,
          what: 'tool call',
          team: 'bench',
          from_hook: true,
          standing: 'working',
          minutes: { [at]: 3 },
        }),
      );
    } else if (turn === 15) {
      logLength += lines[add(t, 'append', `${TEAM}/LOG.md`, `\n### Checkpoint\n${step}\n`) - 1].text.length;
    } else if (turn === 16) event('checkpoint', { agent: 'ada', summary: step });
    else if (turn === 17) {
      add(
        t,
        'append',
        `${TEAM}/tasks/T6/back-forth.md`,
        `\n### ${at} | from=bo | kind=note\nStep ${number} looks right.\n`,
      );
    } else if (turn === 18) {
      event('chat', { from: 'bo', kind: 'note', message: `Step ${number} looks right.` });
    } else {
      add(
        t,
        'write',
        `${TEAM}/agent-state/ada.json`,
        JSON.stringify({
          role: 'driver',
          phase: 'driving',
          task_id: '6',
          next_action: `Step ${number}`,
          write_set: ['src'],
          updated_at: at,
        }),
      );
    }
  }
  fs.writeFileSync(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
}

function clockText(minutes) {
  if (minutes < 60) return `${minutes}:00`;
  return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}:00`;
}

async function playing() {
  const path = join(SCRATCH, 'long.jsonl');
  writeRecording(path, 100_000);
  const watched = new Watched([process.execPath, POPCORN, 'replay', path, '--at', '0'], SCRATCH);
  const open = (await watched.shows('Driver · ada')) - watched.startedAt;
  // The recording is indexed just after it opens, and a seek would wait for that.
  await sleep(1500);
  const seeks = [];
  for (let round = 0; round < 40; round += 1) {
    // To either end in turn, and then four steps of five minutes in from it.
    const steps = round % 5;
    const isAtEnd = round % 10 < 5;
    const minutes = isAtEnd ? 480 - steps * 5 : steps * 5;
    const [jump, step] = isAtEnd ? ['$', '<'] : ['0', '>'];
    const shown = `paused ${clockText(minutes).padStart(7)} `;
    seeks.push(await watched.delay(() => watched.pty.write(steps === 0 ? jump : step), shown));
    await sleep(200);
  }
  const { peak } = usage(watched.pty.pid);
  await watched.stop();
  const worst = Math.max(...seeks);
  addTable(
    ['Replay of 8 hours, 100,000 changes', 'popcorn', 'Target'],
    [
      ['Open', ms(open), verdict('1 s', open <= 1000)],
      ['Seek, median', ms(median(seeks)), ''],
      ['Seek, worst', ms(worst), verdict('200 ms', worst <= 200)],
      ['Peak memory', megabytes(peak), ''],
    ],
  );
}

const REPORT_PEAK = `data:text/javascript,process.on('exit',()=>console.log(process.resourceUsage().maxRSS))`;

function exportRow(changes) {
  const [path, output] = [join(SCRATCH, 'long.jsonl'), join(SCRATCH, 'review.md')];
  writeRecording(path, changes);
  const startedAt = performance.now();
  const args = ['--import', REPORT_PEAK, POPCORN, 'export', path, '-o', output];
  const printed = execFileSync(process.execPath, args, { env: ENV, encoding: 'utf8', stdio: 'pipe' });
  const peak = Number(printed.trim().split('\n').at(-1)) / 1024;
  const size = fs.statSync(output).size / 2 ** 20;
  return [count(changes), ms(performance.now() - startedAt), megabytes(peak), megabytes(size)];
}

export async function replay() {
  await playing();
  addTable(['Changes exported as Markdown', 'Time', 'Peak memory', 'Size'], [30_000, 300_000].map(exportRow));
}
