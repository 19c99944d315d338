import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, percentile, POPCORN, usage } from './measure.js';
import { Watched } from './pty.js';
import { EDIT_LOG, editLine, iso, makeProject, sized, TEAM } from './sessions.js';
import { addTable, count, megabytes, ms, percent, times, verdict } from './tables.js';

const CONSOLE = [process.execPath, POPCORN];
const LNAV = ['lnav', EDIT_LOG];

const append = (root, ...paths) =>
  fs.appendFileSync(join(root, EDIT_LOG), paths.map((path) => editLine(path)).join(''));
const somePath = (number) => `src/${['parse', 'billing/invoice', 'ui/list/row'][number % 3]}-${number}.ts`;

async function opened(viewer, root, carry) {
  const watched = new Watched(viewer, root, carry);
  watched.firstFrame = (await watched.shows('src/newest.ts')) - watched.startedAt;
  return watched;
}

/** The viewers take turns, so that a slow moment of the machine falls on both. */
async function firstFrames(root) {
  const runs = new Map([CONSOLE, LNAV].map((viewer) => [viewer, []]));
  for (let run = 0; run < 9; run += 1) {
    for (const [viewer, delays] of runs) {
      const watched = await opened(viewer, root);
      delays.push(watched.firstFrame);
      await watched.stop();
    }
  }
  return [...runs.values()].map(median);
}

/** Each gives the file to append to, the text, and the words that then come on the screen. */
const APPENDS = {
  'the edit log': (number) => [EDIT_LOG, editLine(somePath(number)), somePath(number)],
  'a chat': (number) => [
    `${TEAM}/tasks/T6/back-forth.md`,
    `\n### ${iso(Date.now())} | from=bo | kind=note\nRemark ${number} is made.\n`,
    `Remark ${number} is`,
  ],
  // Each objection answers the last, so that the newest is the one in view.
  'the ledger': (number) => [
    `${TEAM}/ADVICE.md`,
    `${number > 0 ? `\n### OBJ-6-${number - 1} — FIXED\nRepaired.\n` : ''}\n### OBJECTION OBJ-6-${number} — open (by bo)\nFault ${number} is found.\n`,
    `Fault ${number} is`,
  ],
};

async function appends(viewer, file, size) {
  const root = makeProject(size);
  const watched = await opened(viewer, root);
  await sleep(1500);
  const delays = [];
  for (let number = 0; number < 40; number += 1) {
    const [path, text, words] = APPENDS[file](number);
    delays.push(await watched.delay(() => fs.appendFileSync(join(root, path), text), words));
    await sleep(60 + ((number * 37) % 90));
  }
  await watched.stop();
  return percentile(delays, 0.95);
}

/** A minute in which nothing is written. With `at` long ago, no age on the screen changes either. */
async function quietMinute(viewer, at, settling) {
  const watched = await opened(viewer, makeProject({ at }));
  await sleep(settling);
  const before = usage(watched.pty.pid);
  await sleep(60_000);
  const after = usage(watched.pty.pid);
  await watched.stop();
  return { cpu: (after.cpu - before.cpu) / 600, memory: after.memory };
}

function against(name, ours, lnav, most) {
  return [name, ms(ours), ms(lnav), times(ours / lnav), verdict(`${most}x`, ours <= most * lnav)];
}

export async function peers() {
  const lnav = await appends(LNAV, 'the edit log');
  const rows = [];
  for (const file of Object.keys(APPENDS)) {
    rows.push(against(`Append to ${file}, to screen, p95`, await appends(CONSOLE, file), lnav, 0.18));
  }
  const tenfold = await appends(CONSOLE, 'the ledger', sized(10));
  addTable(
    ['Measure', 'popcorn', 'lnav', 'Ratio', 'Target'],
    [
      ...rows,
      ['The same at 10 times an ordinary session', ms(tenfold), ms(lnav), times(tenfold / lnav), ''],
      against('First frame, 1,000 lines', ...(await firstFrames(makeProject())), 1.7),
    ],
  );
}

export async function idle() {
  const halfAnHourAgo = Date.now() - 1_800_000;
  const [resting, restingLnav, changed, changedLnav] = await Promise.all([
    ...[CONSOLE, LNAV].map((viewer) => quietMinute(viewer, halfAnHourAgo, 70_000)),
    ...[CONSOLE, LNAV].map((viewer) => quietMinute(viewer, Date.now(), 10_000)),
  ]);
  addTable(
    ['While nothing is written', 'popcorn', 'lnav', 'Target'],
    [
      ['CPU at rest', percent(resting.cpu), percent(restingLnav.cpu), verdict('0.3%', resting.cpu <= 0.3)],
      [
        'CPU in the minute after a change',
        percent(changed.cpu),
        percent(changedLnav.cpu),
        verdict('no more than lnav', changed.cpu <= changedLnav.cpu),
      ],
      [
        'Memory',
        megabytes(changed.memory),
        megabytes(changedLnav.memory),
        verdict('under 150 MB', changed.memory < 150),
      ],
    ],
  );
}

/** Appends `perSecond` lines a second until `until` settles, and gives how many. */
async function flood(root, perSecond, until) {
  const started = performance.now();
  let written = 0;
  const timer = setInterval(() => {
    while (written < ((performance.now() - started) * perSecond) / 1000) {
      append(root, somePath((written += 1)));
    }
  }, 2);
  await until;
  clearInterval(timer);
  return written;
}

async function busyMinute() {
  const root = makeProject();
  const watched = await opened(CONSOLE, root);
  const delays = [];
  const pressKeys = async () => {
    for (const end = performance.now() + 60_000; performance.now() < end; await sleep(230)) {
      const [key, shown] = delays.length % 2 === 0 ? ['3', '─ Timeline'] : ['1', 'Driver · ada'];
      delays.push(await watched.delay(() => watched.pty.write(key), shown));
    }
  };
  const written = await flood(root, 2000, pressKeys());
  // No line was missed.
  await watched.delay(() => watched.pty.write('3'), `edit log ${1000 + written} lines`);
  const { peak } = usage(watched.pty.pid);
  await watched.stop();
  const worst = Math.max(...delays);
  return [
    ['Key to screen at 2,000 appends a second, p95', ms(percentile(delays, 0.95)), ''],
    ['The same, worst', ms(worst), verdict('50 ms', worst <= 50)],
    ['Peak memory in that minute', megabytes(peak), verdict('under 150 MB', peak < 150)],
  ];
}

/** A link of 64 kbit/s that buffers without limit, as SSH nearly does. */
async function slowLink() {
  let freeAt = 0;
  const carry = (text, deliver) => {
    freeAt = Math.max(freeAt, performance.now()) + Buffer.byteLength(text) / 8;
    setTimeout(deliver, freeAt - performance.now(), text);
  };
  const root = makeProject();
  const watched = await opened(CONSOLE, root, carry);
  await flood(root, 200, sleep(15_000));
  const lag = await watched.delay(() => append(root, 'src/the-last.ts'), 'src/the-last.ts');
  await watched.stop();
  return [
    [
      'Lag at 64 kbit/s, after 15 s of 200 appends a second',
      ms(lag),
      verdict('frames skipped, not queued', lag < 2000),
    ],
  ];
}

export async function load() {
  addTable(['Under load', 'popcorn', 'Target'], [...(await busyMinute()), ...(await slowLink())]);
}

/** Each frame has a line never drawn before. The key that follows the append has it drawn without delay. */
export async function frames() {
  const total = Number(process.env.FRAMES ?? 100_000);
  const root = makeProject();
  const watched = await opened(CONSOLE, root);
  const samples = [];
  for (let frame = 1; frame <= total; frame += 1) {
    append(root, somePath(frame));
    await watched.delay(() => watched.pty.write('\x1b[Z\t'), somePath(frame));
    if (frame % (total / 10) === 0) samples.push(usage(watched.pty.pid).memory);
  }
  await watched.stop();
  const [, second] = samples;
  const most = Math.max(...samples);
  const isFlat = samples.at(-1) < second * 1.1;
  addTable(
    ['Frames', 'Memory after a fifth', 'At the end', 'Most', 'Target'],
    [
      [
        count(total),
        ...[second, samples.at(-1), most].map(megabytes),
        verdict('flat, under 150 MB', isFlat && most < 150),
      ],
    ],
  );
}
