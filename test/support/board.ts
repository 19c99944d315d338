import { boardAt } from '../../src/board/board.ts';
import { BOARD_KINDS } from '../../src/board/sources.ts';
import { statusJson } from '../../src/board/status.ts';
import { noFiles, readChanges } from '../../src/files/reading/files.ts';
import { TEAM } from './project.ts';

export const NOON = Date.parse('2026-03-09T12:00:00Z');
export const minutesAgo = (minutes) => new Date(NOON - minutes * 60_000).toISOString().replace('.000', '');

/** The files of team `ferry`, from their texts. A path that starts with `/` is relative to the project. */
export function filesFrom(texts, at = NOON - 3_600_000) {
  const changes = Object.entries(texts).map(([name, content]) => ({
    op: 'write',
    path: name.startsWith('/') ? name.slice(1) : `${TEAM}/${name}`,
    at: name.endsWith('context-store.log') ? NOON : at,
    text: typeof content === 'string' ? content : JSON.stringify(content),
  }));
  return readChanges(noFiles(BOARD_KINDS), [{ op: 'write', path: '@team', at, text: 'ferry' }, ...changes]);
}

export const boardFrom = (texts) => boardAt(filesFrom(texts), NOON);
export const statusFrom = (texts) => statusJson(boardFrom(texts));

export function state(role, phase, task, minutes = 1, more = {}) {
  return { role, phase, task_id: task, updated_at: minutesAgo(minutes), ...more };
}

export function editLine(minutes, agent, path, detail = 'marked dirty') {
  return `${minutesAgo(minutes).slice(11, 19)}  EDIT       ${`popcorn-xp:${agent}`.padEnd(28)} ${path.padEnd(40)} (${detail})\n`;
}

export const chatLine = (minutes, from, kind, text) =>
  `\n### ${minutesAgo(minutes)} | from=${from} | kind=${kind}\n${text}\n`;

/** T1 under way, with nothing amiss. */
export const PAIR = {
  'tasks/T1/meta.json': { status: 'in_progress', driver: 'ada', navigator: 'bo', title: 'Price a trip' },
  'agent-state/ada.json': state('driver', 'driving', '1', 1, {
    write_set: ['src/fare.ts', 'test/'],
    next_action: 'Add the zones',
  }),
  'agent-state/bo.json': state('navigator', 'waiting_on_driver', '1'),
  'navigator-ready-bo-T1.md':
    '## READY — bo\n\n### Artifact Type\nrisk_check\n\n### Notes\nZone 0 is falsy\n',
};
