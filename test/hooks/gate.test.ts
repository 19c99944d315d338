import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { LOCK_ENDING } from '../../src/files/lock.ts';
import { MOST_BLOCKS } from '../../src/hooks/gate.ts';
import { LIMITS } from '../../src/platform/limits.ts';
import { processName } from '../../src/platform/processes.ts';
import { TEAM } from '../support/project.ts';
import { hears, hookAs, settledPair } from './support.ts';

const STOP = { hook_event_name: 'Stop' };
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
    for (let stop = 0; stop <= MOST_BLOCKS; stop += 1)
      expect(hookAs(project, 'ada', STOP).block).toContain('Zone 0 is free');
  });

  test('while another process holds every lock', () => {
    const project = objected();
    hears(project, 'ada');
    project.ok('nudge', 'ada', 'Zones first');
    const own = ['inbox/.ada.jsonl', 'presence/.ada.json'].map((name) => `.popcorn-xp/.console/${name}`);
    for (const path of [`${TEAM}/.write`, ...own])
      fs.symlinkSync(processName(), project.path(path + LOCK_ENDING));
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
