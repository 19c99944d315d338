import { teamFolder } from '../../platform/project.ts';

const CODE_FOLDER = '.code';
export const WORKER_LOCK = 'worker';
export const JOURNAL_NAME = `${CODE_FOLDER}/snapshots.jsonl`;

export function codeFolder(team: string): string {
  return `${teamFolder(team)}/${CODE_FOLDER}`;
}

export function journalPath(team: string): string {
  return `${teamFolder(team)}/${JOURNAL_NAME}`;
}

/** Holds one small file for each snapshot that was asked for and is not taken yet. */
export function requestFolder(team: string): string {
  return `${codeFolder(team)}/requests`;
}
