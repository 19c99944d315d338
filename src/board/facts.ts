import { codeOf, type Code } from '../protocols/code/code.ts';
import { codeReport } from '../protocols/code/report.ts';
import { mailOf, type Mail } from '../protocols/mail/mail.ts';
import { mailReport } from '../protocols/mail/report.ts';
import { messagesOf } from '../protocols/messages/messages.ts';
import { inboxReport } from '../protocols/messages/report.ts';
import { loopsOf, type Loop } from '../protocols/loop/loops.ts';
import { loopReport } from '../protocols/loop/report.ts';
import { isTeammate } from '../protocols/names.ts';
import { pairingReport, quietEventsReport } from '../protocols/pairing/report.ts';
import { editLogOf, sessionOf, type Session } from '../protocols/pairing/session.ts';
import { TEAM_LIST, type TeamSummary } from '../protocols/pairing/teams.ts';
import { editHistory } from '../protocols/pairing/timeline.ts';
import { presencesOf, type Presence } from '../protocols/presence/presence.ts';
import { bystander, type Member, type Need, type Report, type History } from '../protocols/report.ts';
import type { Hold } from '../protocols/holds/hold.ts';
import { holdsOf } from './holds.ts';
import { silentIncursionNeeds } from '../protocols/holds/needs.ts';
import { registryOf } from '../protocols/holds/registry.ts';
import { defaultConfig, type Thresholds } from '../platform/config.ts';
import { memo } from '../platform/memo.ts';
import { fileOf, warningsOf, type Files, type Warning } from '../files/reading/files.ts';
import { mergeMembers } from './agents.ts';
import { trackMessages, type TrackedMessage } from './messages.ts';
import { heartbeatsIn, type HeartbeatsByAgent } from './heartbeats.ts';
import { THRESHOLDS } from './sources.ts';
import { overlapNeeds } from '../protocols/pairing/rules/overlaps.ts';

/** The part of the board that does not depend on the clock. It is worked out once for each state of the files. */
export interface Facts {
  readonly files: Files;
  readonly session: Session | null;
  readonly teams: readonly TeamSummary[];
  readonly thresholds: Thresholds;
  readonly members: readonly Member[];
  readonly presences: readonly Presence[];
  readonly heartbeats: HeartbeatsByAgent;
  readonly histories: readonly History[];
  readonly needsInFiles: readonly Need[];
  readonly messages: readonly TrackedMessage[];
  readonly holds: readonly Hold[];
  readonly code: Code;
  readonly mail: Mail;
  readonly loops: readonly Loop[];
  readonly warnings: readonly Warning[];
}

const NO_DRIVES: readonly never[] = [];

export const factsOf = memo((files: Files): Facts => {
  const session = sessionOf(files);
  const mail = mailOf(files);
  const inbox = messagesOf(files);
  const presences = presencesOf(files);
  const heard = presences.filter(({ isHere, agent }) => isHere && isTeammate(agent));
  const reports: Report[] = [
    session ? pairingReport(session) : { histories: [editHistory(editLogOf(files), NO_DRIVES, false)] },
    quietEventsReport(session),
    codeReport(session),
    registryOf(files),
    mailReport(mail),
    inboxReport(inbox, session),
    loopReport(files),
    { needs: overlapNeeds(files) },
    {
      members: heard.map(({ agent }) => bystander(agent, session?.isClosed)),
      heartbeats: presences.flatMap(({ heartbeats }) => heartbeats),
    },
  ];
  const heartbeats = heartbeatsIn(reports);
  const messages = trackMessages(inbox, heartbeats, session);
  const needs = reports.flatMap((report) => report.needs ?? []);
  return {
    files,
    session,
    teams: fileOf(files, TEAM_LIST)?.doc?.value ?? [],
    thresholds: fileOf(files, THRESHOLDS)?.doc?.value ?? defaultConfig().thresholds,
    members: mergeMembers(reports.flatMap((report) => report.members ?? [])),
    presences,
    heartbeats,
    histories: reports.flatMap((report) => report.histories ?? []),
    needsInFiles: [...needs, ...silentIncursionNeeds(files, holdsOf(files), messages, needs)],
    messages,
    holds: holdsOf(files),
    code: codeOf(files),
    mail,
    loops: loopsOf(files),
    warnings: [
      ...files.kinds.flatMap((kind) => warningsOf(files, kind)),
      ...reports.flatMap((report) => report.warnings ?? []),
    ],
  };
});
