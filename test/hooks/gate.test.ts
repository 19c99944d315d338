import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LOCK_ENDING } from '../../src/files/lock.ts';
import { MAX_BLOCKS } from '../../src/hooks/gate.ts';
import { LIMITS } from '../../src/platform/limits.ts';
import { processName } from '../../src/platform/processes.ts';
import { hook, subagent } from '../support/hook-events.ts';
import { TEAM } from '../support/project.ts';
import { hears, hookAs, settledPair } from './support.ts';

const STOP = { hook_event_name: 'Stop' };
const ADA = subagent('popcorn-xp:ada');
const SUBAGENT_STOP = { hook_event_name: 'SubagentStop', stop_hook_active: false };
const COMPLETION = { hook_event_name: 'TaskCompleted', task_id: '1' };

function objected() {
  const project = settledPair();
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
  return project;
}

test('an objection holds whoever must answer it, and its author may rest', () => {
  const project = objected();
  project.session('review', 'cy');
  for (const agent of ['bo', 'cy']) hears(project, agent);
  expect(['ada', 'bo', 'cy'].map((agent) => hookAs(project, agent, STOP).output.decision)).toEqual([
    'block',
    undefined,
    undefined,
  ]);
});

describe('the gate fails closed', () => {
  test('where nothing of ours can be written, and then never gives way', () => {
    const project = objected();
    fs.rmSync(project.path('.popcorn-xp/.console'), { recursive: true });
    project.write('.popcorn-xp/.console', 'a file where the folder belongs');
    for (let stop = 0; stop <= MAX_BLOCKS; stop += 1) {
      expect(hookAs(project, 'ada', STOP).block).toContain('Zone 0 is free');
    }
  });

  test('while another process holds every lock', () => {
    const project = objected();
    hears(project, 'ada');
    project.ok('nudge', 'ada', 'Zones first');
    const own = ['inbox/.ada.jsonl', 'presence/.ada.json'].map((name) => `.popcorn-xp/.console/${name}`);
    for (const path of [`${TEAM}/.write`, ...own]) {
      fs.symlinkSync(processName(), project.path(path + LOCK_ENDING));
    }
    expect(hookAs(project, 'ada', STOP).block).toContain('Zone 0 is free');
    expect(hookAs(project, 'ada', COMPLETION).block).toContain('Zone 0 is free');
  });

  test('when the ledger has lost the objection, or cannot be read', () => {
    const project = objected();
    project.write(`${TEAM}/ADVICE.md`, '# Advice\n');
    expect(hookAs(project, 'ada', STOP).block).toContain('OBJ-1-01');
    project.write(`${TEAM}/ADVICE.md`, '\0\0\0');
    project.write(`${TEAM}/events.jsonl`, '');
    expect(hookAs(project, 'ada', COMPLETION).block).toContain('ADVICE.md cannot be read');
    expect(hookAs(project, 'ada', STOP).block).toContain('Ask the lead');
  });

  test('on an event that is over the limit', () => {
    const project = objected();
    const huge = 'é\\"'.repeat(LIMITS.hookPayloadBytes / 4);
    expect(hookAs(project, 'ada', { ...STOP, last_assistant_message: huge }).block).toContain(
      'Zone 0 is free',
    );
    const write = {
      hook_event_name: 'PreToolUse',
      tool_name: 'Write',
      tool_input: { content: huge, file_path: 'x.ts' },
    };
    expect(hookAs(project, 'bo', write).block).toContain('over 8 MB');
  });
});

describe('the objection gate', () => {
  test("holds a teammate's stop and completion, never the lead's, and opens once it is answered", () => {
    const project = settledPair();
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
    project.session('advice', 'SMELL', 'SML-1-01', 'bo', 'Long function');
    expect(hook(project, { ...SUBAGENT_STOP, ...ADA })).toMatchObject({
      exit: 0,
      output: {
        decision: 'block',
        reason: expect.stringMatching(/^popcorn needs[^]*Zone 0 is free[^]*Long function/),
      },
    });
    expect(hook(project, { hook_event_name: 'TaskCompleted', teammate_name: 'ada', task_id: '1' }).exit).toBe(
      2,
    );
    expect(hook(project, { hook_event_name: 'Stop' })).toMatchObject({ exit: 0, output: {} });
    expect(hook(project, { ...SUBAGENT_STOP, ...subagent('Explore') }).block).toBe(null);
    project.session('resolve', 'OBJ-1-01', 'FIXED');
    expect(hook(project, { ...SUBAGENT_STOP, ...ADA })).toMatchObject({
      exit: 0,
      output: { systemMessage: expect.stringContaining('SML-1-01') },
    });
  });

  test('gives way before a client would, and tells the lead', () => {
    const project = settledPair();
    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
    const blocks = Array.from(
      { length: MAX_BLOCKS + 1 },
      () => hook(project, { ...SUBAGENT_STOP, ...ADA }, { client: 'codex' }).block !== null,
    );
    expect(blocks).toEqual([...Array(MAX_BLOCKS).fill(true), false]);
    expect(MAX_BLOCKS).toBeLessThan(8);
    expect(project.status().attention).toContainEqual(
      expect.objectContaining({ kind: 'gate_gave_way', subject: 'ada' }),
    );
  });
});
