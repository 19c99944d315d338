import type { Batch } from '../../../files/batch.ts';
import { readRecord } from '../../../files/small-record.ts';
import { teamFolder } from '../../../platform/project.ts';
import { jsonLine } from '../../../platform/validate.ts';
import { agentKey, checkName } from '../../names.ts';
import { GIVEN_FOLDER } from '../files.ts';
import { givenSchema, type Given } from '../formats/given.ts';
import type { Team } from '../teams.ts';

const NOTHING_GIVEN: Given = { version: 1, keys: [], reminders: {}, stamp: null };

function pathOf({ team }: Team, agent: string): string {
  return `${teamFolder(team)}/${GIVEN_FOLDER}/${agentKey(checkName(agent))}.json`;
}

export function readGiven(team: Team, agent: string): Given {
  return readRecord(team.root, pathOf(team, agent), givenSchema) ?? NOTHING_GIVEN;
}

/** The caller holds the lock of the agent's inbox. */
export function changeGiven(
  batch: Batch,
  team: Team,
  agent: string,
  change: (before: Given) => Partial<Given>,
): void {
  const before = readGiven(team, agent);
  batch.replace(pathOf(team, agent), jsonLine({ ...before, ...change(before) }));
}
