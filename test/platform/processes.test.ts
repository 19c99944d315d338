import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { findProgram, scratchFolder } from '../support/project.ts';

/** The modules as they load on a system with /proc, or on one where reading it fails. */
async function load(hasProc) {
  vi.resetModules();
  vi.doMock('node:fs', async (original) => {
    const fs = await original();
    const hidden =
      (read) =>
      (path, ...rest) =>
        read(!hasProc && path.startsWith('/proc') ? '/no/such/folder' : path, ...rest);
    const names = ['readFileSync', 'readlinkSync', 'readdirSync'];
    return { ...fs, ...Object.fromEntries(names.map((name) => [name, hidden(fs[name])])) };
  });
  onTestFinished(() => vi.doUnmock('node:fs'));
  return {
    ...(await import('../../src/platform/processes.ts')),
    ...(await import('../../src/platform/process-table.ts')),
    ...(await import('../../src/platform/process-watch.ts')),
  };
}

function sleeper(program = process.execPath) {
  const child = spawn(program, ['-e', 'setInterval(() => {}, 1000)', 'a b'], { stdio: 'ignore' });
  onTestFinished(() => child.kill('SIGKILL'));
  return child;
}

const WAYS = [
  ...(process.platform === 'linux' ? [['/proc', true]] : []),
  ...(findProgram('ps') ? [['ps', false]] : []),
];

describe.each(WAYS)('through %s', (_, hasProc) => {
  test('a process runs until it is killed', async () => {
    const { hasProcFolder, processName, runningPid, isDead, ProcessWatch } = await load(hasProc);
    expect(hasProcFolder()).toBe(hasProc);
    const child = sleeper();
    const name = processName(child.pid);
    const watch = new ProcessWatch();
    expect([runningPid(name), isDead(name), watch.stateOf(name)]).toEqual([child.pid, false, 'running']);
    child.kill('SIGKILL');
    await once(child, 'exit');
    expect([runningPid(name), isDead(name), watch.stateOf(name)]).toEqual([null, true, 'ended']);
  });

  test('an ID that has passed to a later process is dead, and is never signalled', async () => {
    const { processName, runningPid, isDead } = await load(hasProc);
    const earlier = processName(sleeper().pid).replace(/:(\d+)@/, (_, started) => `:${started - 5}@`);
    expect([runningPid(earlier), isDead(earlier)]).toEqual([null, true]);
  });

  test('a name with no start time, or from another machine, is neither dead nor signalled', async () => {
    const { processName, runningPid, isDead } = await load(hasProc);
    expect(runningPid(processName())).toBe(process.pid);
    for (const name of [processName().replace(/:\d+@/, ':@'), '1:1@elsewhere.0', 'nonsense']) {
      expect([runningPid(name), isDead(name)]).toEqual([null, false]);
    }
  });

  test('a process is known after the host has changed its name', async () => {
    const child = sleeper();
    const name = (await load(hasProc)).processName(child.pid);
    vi.doMock('node:os', async (original) => ({
      ...(await original()),
      hostname: () => 'on-another-network',
    }));
    onTestFinished(() => vi.doUnmock('node:os'));
    expect((await load(hasProc)).runningPid(name)).toBe(child.pid);
  });

  test("spaces in a program's folder do not hide its name", async () => {
    const program = join(scratchFolder(), 'My Application Support/codex');
    fs.mkdirSync(dirname(program));
    fs.symlinkSync(process.execPath, program);
    const child = sleeper(program);
    await once(child, 'spawn');
    expect((await load(hasProc)).commandLineOf(child.pid)).toMatch(/^codex -e /);
  });

  test('parents and command lines are known', async () => {
    const { allProcesses, ancestors, commandLineOf } = await load(hasProc);
    const child = sleeper();
    await once(child, 'spawn');
    expect(allProcesses().find(({ pid }) => pid === child.pid).parent).toBe(process.pid);
    expect(ancestors().next().value.pid).toBe(process.ppid);
    expect(commandLineOf(child.pid)).toMatch(/setInterval.* a b$/);
  });
});
