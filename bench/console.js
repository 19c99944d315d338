import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, ms, percentile, POPCORN, printTable, times, usage, verdict } from './measure.js';
import { Watched } from './pty.js';
import { EDIT_LOG, editLine, makeProject } from './sessions.js';

const VIEWERS = {
  popcorn: [process.execPath, POPCORN],
  lnav: ['lnav', EDIT_LOG],
  tail: ['tail', '-F', EDIT_LOG],
};
const append = (root, ...paths) =>
  fs.appendFileSync(join(root, EDIT_LOG), paths.map((path) => editLine(path)).join(''));
const somePath = (number) => `src/${['parse', 'billing/invoice', 'ui/list/row'][number % 3]}-${number}.ts`;

async function opened(viewer, root, carry) {
  const watched = new Watched(viewer, root, carry);
  watched.firstFrame = (await watched.shows('src/newest.ts')) - watched.startedAt;
  return watched;
}

async function firstFrame(viewer, root) {
  const runs = [];
  for (let run = 0; run < 9; run += 1) {
    const watched = await opened(viewer, root);
    runs.push(watched.firstFrame);
    await watched.stop();
  }
  return median(runs);
}

async function appends(viewer) {
  const root = makeProject();
  const watched = await opened(viewer, root);
  await sleep(1500);
  const [delays, sizes] = [[], []];
  for (let number = 0; number < 100; number += 1) {
    const before = watched.bytes;
    delays.push(await watched.delay(() => append(root, somePath(number)), somePath(number)));
    await sleep(60 + ((number * 37) % 90));
    sizes.push(watched.bytes - before);
  }
  await watched.stop();
  return { p95: percentile(delays, 0.95), bytes: percentile(sizes, 0.95) };
}

/** A minute in which nothing is written. With `at` hours ago, no age on the screen changes either. */
async function idle(viewer, at, settling = 10_000) {
  const watched = await opened(viewer, makeProject({ at }));
  await sleep(settling);
  const [before, written] = [usage(watched.pty.pid), watched.writes.length];
  await sleep(60_000);
  const after = usage(watched.pty.pid);
  await watched.stop();
  return { cpu: (after.cpu - before.cpu) / 600, memory: after.memory, ticks: watched.writes.slice(written) };
}

export async function peers() {
  const [ordinary, long] = [makeProject(), makeProject({ edits: 1_000_000 })];
  const results = {};
  for (const [name, viewer] of Object.entries(VIEWERS)) {
    results[name] = {
      first: await firstFrame(viewer, ordinary),
      long: await firstFrame(viewer, long),
      ...(await appends(viewer)),
    };
  }
  const [quiet, ...idles] = await Promise.all([
    idle(VIEWERS.popcorn, Date.now() - 1_800_000, 70_000),
    ...Object.values(VIEWERS).map((viewer) => idle(viewer, Date.now())),
  ]);
  Object.values(results).forEach((result, index) => Object.assign(result, idles[index]));
  const { popcorn, lnav } = results;
  const row = (name, show, target) => [name, ...Object.values(results).map(show), target];
  const against = (field, most) =>
    `${times(popcorn[field] / lnav[field])} lnav; ${verdict(`${most}x`, popcorn[field] <= most * lnav[field])}`;
  printTable(
    ['Measure', 'popcorn', 'lnav', '`tail -F`', 'Target'],
    [
      row('Append to screen, p95', ({ p95 }) => ms(p95), against('p95', 0.2)),
      row('First frame, 1,000 lines', ({ first }) => ms(first), against('first', 2.5)),
      row('First frame, 1,000,000 lines', ({ long: time }) => ms(time), against('long', 1)),
      row('Bytes for a new line, p95', ({ bytes }) => bytes, verdict('under 1,500', popcorn.bytes < 1500)),
      row(
        'Bytes for a clock tick, median and most',
        ({ ticks }) => (ticks.length > 0 ? `${median(ticks)}, ${Math.max(...ticks)}` : '-'),
        verdict('under 100', median(popcorn.ticks) < 100),
      ),
      row('CPU in the minute after a change', ({ cpu }) => `${cpu.toFixed(2)}%`, ''),
      row(
        'Memory, idle',
        ({ memory }) => `${memory.toFixed(0)} MB`,
        verdict('under 150 MB', popcorn.memory < 150),
      ),
      [
        'Idle minute: writes; CPU',
        `${quiet.ticks.length}; ${quiet.cpu.toFixed(2)}%`,
        '',
        '',
        verdict('only as the minute turns; under 0.5%', quiet.ticks.length <= 2 && quiet.cpu < 0.5),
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
  const watched = await opened(VIEWERS.popcorn, root);
  const delays = [];
  const pressKeys = async () => {
    for (const end = performance.now() + 60_000; performance.now() < end; await sleep(230)) {
      const [key, shown] = delays.length % 2 === 0 ? ['3', '─ Timeline'] : ['1', 'Driver · ada'];
      delays.push(await watched.delay(() => watched.pty.write(key), shown));
    }
  };
  const written = await flood(root, 2000, pressKeys());
  await watched.delay(() => watched.pty.write('3'), `edit log ${1000 + written} lines`);
  const { peak } = usage(watched.pty.pid);
  await watched.stop();
  return [
    [
      'Key to screen at 2,000 appends a second, p95 and worst',
      `${ms(percentile(delays, 0.95))}, ${ms(Math.max(...delays))}`,
      verdict('100 ms', Math.max(...delays) <= 100),
    ],
    ['Lines counted in that minute', `all ${written}`, verdict('every line', true)],
    ['Peak memory in that minute', `${peak.toFixed(0)} MB`, verdict('under 150 MB', peak < 150)],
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
  const watched = await opened(VIEWERS.popcorn, root, carry);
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
  printTable(['Under load', 'popcorn', 'Target'], [...(await busyMinute()), ...(await slowLink())]);
}

/** Each frame has a line never drawn before. The key that follows the append has it drawn without delay. */
export async function frames() {
  const total = Number(process.env.FRAMES ?? 100_000);
  const root = makeProject();
  const watched = await opened(VIEWERS.popcorn, root);
  const samples = [];
  for (let frame = 1; frame <= total; frame += 1) {
    append(root, somePath(frame));
    await watched.delay(() => watched.pty.write('\x1b[Z\t'), somePath(frame));
    watched.writes.length = 0;
    if (frame % (total / 10) === 0) samples.push(usage(watched.pty.pid).memory.toFixed(0));
  }
  await watched.stop();
  const isFlat = Number(samples.at(-1)) < Number(samples[1]) * 1.1;
  printTable(
    ['Frames', 'Memory after each tenth, MB', 'Target'],
    [[total, samples.join(' '), verdict('flat, under 150 MB', isFlat && Math.max(...samples) < 150)]],
  );
}
