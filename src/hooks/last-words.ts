import { statSync } from 'node:fs';
import { join } from 'node:path';
import { latestEntries } from '../board/timeline.ts';
import { readRange, withFile } from '../files/read.ts';
import { TEAM_PATH, virtualWrite, type Write } from '../files/reading/change.ts';
import { noFiles, readChanges, type Files } from '../files/reading/files.ts';
import { Selection, type FileKind } from '../files/reading/kind.ts';
import { modifiedAt, type Place } from '../files/reading/load.ts';
import { encodingOfFile, tailStart } from '../files/tail.ts';
import { decoderFor } from '../platform/encoding.ts';
import { attempt } from '../platform/errors.ts';
import { KB } from '../platform/limits.ts';
import { isPresent } from '../platform/lists.ts';
import { excerpt } from '../platform/words.ts';
import { MAIL_KINDS, mailOf } from '../protocols/mail/mail.ts';
import { mailboxFiles } from '../protocols/mail/mailboxes.ts';
import { handleOf } from '../protocols/mail/post.ts';
import { mailReport } from '../protocols/mail/report.ts';
import { INBOXES, messagesOf } from '../protocols/messages/messages.ts';
import { inboxReport } from '../protocols/messages/report.ts';
import { sameAgent } from '../protocols/names.ts';
import { AGENT_TEAM } from '../protocols/teams/roster.ts';
import { FILES, OUTSIDE_KINDS, PAIRING_KINDS } from '../protocols/pairing/files.ts';
import { sessionOf } from '../protocols/pairing/session.ts';
import { pairingHistories } from '../protocols/pairing/timeline.ts';
import { homeOf } from '../files/home.ts';

// Only the end of each file is read, so that the cost does not grow with what has been said.

const SPEECH = ['message', 'mail', 'chat', 'checkpoint'];
const END = 24 * KB;
const LATEST_CHATS = 3;

function endOf(root: string, path: string): Write | null {
  return withFile(root, path, (file): Write => {
    const bytes = readRange(file.fd, tailStart(file, { bytes: END }), file.stats.size);
    return { op: 'write', path, at: modifiedAt(file), text: decoderFor(encodingOfFile(file.fd))(bytes) };
  });
}

function recentSpeech({ root, team }: Place, agent: string): Files {
  const pathsOf = (...kinds: FileKind[]): string[] => [
    ...new Selection(kinds, team, homeOf({ root, team })).find(root).keys(),
  ];
  const chats = pathsOf(FILES.chats)
    .map((path) => ({ path, at: attempt(() => statSync(join(root, path)).mtimeMs) ?? 0 }))
    .sort((a, b) => b.at - a.at);
  const kinds = [FILES.mode, FILES.log, FILES.events, INBOXES];
  const paths = [
    ...pathsOf(...kinds),
    ...chats.slice(0, LATEST_CHATS).map(({ path }) => path),
    ...mailboxFiles(root).filter((path) => sameAgent(handleOf(path), agent)),
  ];
  const ends = paths.map((path) => attempt(() => endOf(root, path))).filter(isPresent);
  return readChanges(noFiles([...PAIRING_KINDS, ...OUTSIDE_KINDS, AGENT_TEAM, INBOXES, ...MAIL_KINDS]), [
    virtualWrite(TEAM_PATH, team ?? ''),
    ...ends,
  ]);
}

/** A sentence on what the agent last said, by any protocol. */
export function lastWords(place: Place, agent: string): string {
  const files = recentSpeech(place, agent);
  const session = sessionOf(files);
  const histories = [
    ...(session ? pairingHistories(session) : []),
    ...(mailReport(mailOf(files)).histories ?? []),
    ...(inboxReport(messagesOf(files)).histories ?? []),
  ];
  const [last] = latestEntries(
    histories,
    1,
    (entry) => sameAgent(entry.agent, agent) && SPEECH.includes(entry.kind),
  );
  return last
    ? `${agent} last said: "${excerpt(last.text, 400)}".`
    : `${agent} has said nothing about it lately.`;
}
