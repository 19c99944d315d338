import { HOOK_FAULTS, surveyHooks } from '../clients/settings-faults.ts';
import { CODE_KINDS, surveyCode } from '../protocols/code/files.ts';
import { surveyMail } from '../protocols/mail/fetched.ts';
import { MAIL_KINDS } from '../protocols/mail/mail.ts';
import { AUTO_MODE } from '../protocols/pairing/auto-mode.ts';
import { INBOXES } from '../protocols/messages/messages.ts';
import { WAKING } from '../protocols/messages/waking.ts';
import { LOOP_KINDS } from '../protocols/loop/loops.ts';
import { surveyLoops } from '../protocols/loop/survey.ts';
import { pairingVirtualFiles } from '../protocols/pairing/outside.ts';
import { CLIENT_SESSIONS } from '../protocols/identity/client-sessions.ts';
import { JOURNAL } from '../protocols/presence/journal.ts';
import { PROBES } from '../protocols/presence/probes.ts';
import { OUTSIDE_KINDS, PAIRING_KINDS, TEAMS_PATH } from '../protocols/pairing/files.ts';
import { readSession } from '../protocols/pairing/operations/team-write.ts';
import { listTeams, TEAM_LIST, type TeamSummary } from '../protocols/pairing/teams.ts';
import { PANES, PANES_PATH, readBindings } from '../protocols/presence/panes.ts';
import { PRESENCE } from '../protocols/presence/presence.ts';
import { REGISTRY } from '../protocols/holds/registry.ts';
import { readAgentTeam } from '../protocols/teams/claude-files.ts';
import { AGENT_TEAM, AGENT_TEAM_PATH } from '../protocols/teams/roster.ts';
import { thresholdsSchema, type Thresholds } from '../platform/config.ts';
import { virtualWrite } from '../files/reading/change.ts';
import { readChanges, type Files } from '../files/reading/files.ts';
import { fileKind, type FileKind } from '../files/reading/kind.ts';
import { loadFiles, type LoadOptions, type Place } from '../files/reading/load.ts';
import { jsonFormat } from '../files/reading/whole-formats.ts';
import { withProbes } from './prober.ts';
import { branchOf } from '../protocols/pairing/worktree.ts';
import { OVERLAPS } from '../protocols/pairing/overlaps.ts';

const THRESHOLDS_PATH = '@thresholds';
export const THRESHOLDS = fileKind(THRESHOLDS_PATH, jsonFormat(thresholdsSchema));

/** Everything that the board is made from, and so everything that is watched and recorded. */
export const BOARD_KINDS: readonly FileKind[] = [
  ...PAIRING_KINDS,
  ...OUTSIDE_KINDS,
  INBOXES,
  WAKING,
  AUTO_MODE,
  PRESENCE,
  JOURNAL,
  PROBES,
  CLIENT_SESSIONS,
  REGISTRY,
  ...MAIL_KINDS,
  ...CODE_KINDS,
  ...LOOP_KINDS,
  TEAM_LIST,
  OVERLAPS,
  AGENT_TEAM,
  PANES,
  HOOK_FAULTS,
  THRESHOLDS,
];

export function agentTeamFile({ root, team }: Place): Record<string, string> {
  const isTeamMode = team !== null && readSession({ root, team }).mode === 'team';
  return { [AGENT_TEAM_PATH]: JSON.stringify(isTeamMode ? readAgentTeam(root) : null) };
}

function teamsWithBranches(root: string): TeamSummary[] {
  return listTeams(root).map((summary) => ({ ...summary, branch: branchOf({ root, team: summary.name }) }));
}

/** What the board knows beyond the project's files. It enters as virtual files, so that a recording holds it too. */
export function virtualFiles(
  place: Place,
  thresholds: Thresholds,
  looksAtCode = true,
): Record<string, string> {
  return {
    [THRESHOLDS_PATH]: JSON.stringify(thresholds),
    [TEAMS_PATH]: JSON.stringify(teamsWithBranches(place.root)),
    [PANES_PATH]: JSON.stringify(readBindings(place)),
    ...agentTeamFile(place),
    ...pairingVirtualFiles(place, looksAtCode),
    ...surveyCode(place.root),
    ...surveyHooks(place.root),
    ...surveyMail(place.root),
    ...surveyLoops(place.root),
  };
}

interface LookOptions extends LoadOptions {
  /** False takes a verification that has passed as current, which spares a `git status`. */
  readonly looksAtCode?: boolean;
}

/** One look at everything. */
export function loadProject(place: Place, thresholds: Thresholds, options?: LookOptions): Files {
  const virtual = Object.entries(virtualFiles(place, thresholds, options?.looksAtCode)).map(([path, text]) =>
    virtualWrite(path, text),
  );
  return withProbes(place.root, readChanges(loadFiles(place, BOARD_KINDS, options), virtual));
}
