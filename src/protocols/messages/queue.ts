import * as z from 'zod/mini';
import type { Batch } from '../../files/batch.ts';
import { readRange, withFile, type OpenFile } from '../../files/read.ts';
import type { Place } from '../../files/reading/load.ts';
import { readRecord } from '../../files/small-record.ts';
import { countLines, edgeAt } from '../../files/tail.ts';
import { checkIsText, decodeWhole } from '../../platform/encoding.ts';
import { causeOf, Refusal } from '../../platform/errors.ts';
import { KB, LIMITS, MB } from '../../platform/limits.ts';
import { jsonLine } from '../../platform/validate.ts';
import { agentKey } from '../names.ts';
import { INBOXES, inboxPath, isForTeam, isQueued, messagesIn, type Message } from './messages.ts';
import { agentsFolder } from '../../files/home.ts';

// An inbox only grows. A bookmark says how much of it is settled, so that hooks read just the rest.

const bookmarkSchema = z.object({
  version: z.literal(1),
  team: z.nullable(z.string()),
  offset: z.int().check(z.nonnegative()),
  edge: z.string(),
});
/** For the lines that will say that the last messages were delivered. */
const ROOM_FOR_RECEIPTS = 256 * KB;

export interface Queue {
  /** Oldest first. */
  readonly messages: readonly Message[];
  /** Adds to a batch that what is settled need not be read again. Null when nothing more is settled. */
  readonly moveBookmark: ((batch: Batch) => void) | null;
}

export const NOTHING_QUEUED: Queue = { messages: [], moveBookmark: null };

function bookmarkPath(place: Place, agent: string): string {
  return `${agentsFolder(place)}/hooks/inbox-offset/${agentKey(agent)}.json`;
}

function bookmarkIn({ fd }: OpenFile, place: Place, agent: string): z.infer<typeof bookmarkSchema> | null {
  const saved = readRecord(place.root, bookmarkPath(place, agent), bookmarkSchema);
  return saved && edgeAt(fd, saved.offset) === saved.edge ? saved : null;
}

function queueIn(file: OpenFile, place: Place, agent: string): Queue {
  const { team } = place;
  const saved = bookmarkIn(file, place, agent);
  const start = saved?.team === team ? saved.offset : 0;
  if (start === file.stats.size) return NOTHING_QUEUED;
  if (file.stats.size - start > LIMITS.fileBytes) {
    throw new Error(`it is over the limit of ${LIMITS.fileBytes / MB} MB`);
  }
  const bytes = readRange(file.fd, start, file.stats.size);
  const text = checkIsText(decodeWhole(bytes));
  const doc = INBOXES.format.read(null, { op: 'write', path: inboxPath(place, agent), at: 0, text });
  const messages = messagesIn(doc).filter((message) => isQueued(message) && isForTeam(message, team));

  const firstQueued = messages[0] ? bytes.indexOf(JSON.stringify(messages[0].id)) : bytes.length;
  const settled = firstQueued <= 0 ? 0 : bytes.lastIndexOf(0x0a, firstQueued) + 1;
  if (settled === 0) return { messages, moveBookmark: null };
  const offset = start + settled;
  const bookmark = jsonLine({ version: 1, team, offset, edge: edgeAt(file.fd, offset) });
  return { messages, moveBookmark: (batch) => batch.replace(bookmarkPath(place, agent), bookmark) };
}

function unusableInbox(place: Place, agent: string, cause: string): Refusal {
  return new Refusal(
    `${agent}'s inbox, ${inboxPath(place, agent)}, cannot be read: ${cause}. Move it aside, and try again.`,
  );
}

/** The agent's messages that have not been delivered. Refuses an inbox that cannot be read. */
export function readQueue(place: Place, agent: string): Queue {
  try {
    const queue = withFile(place.root, inboxPath(place, agent), (file) => queueIn(file, place, agent));
    return queue ?? NOTHING_QUEUED;
  } catch (error) {
    throw unusableInbox(place, agent, causeOf(error));
  }
}

/** Refuses to add to an inbox from which the text could not be read again. */
export function checkInboxTakes(place: Place, agent: string, text: string): void {
  try {
    withFile(place.root, inboxPath(place, agent), (file) => {
      const { fd, stats } = file;
      if (stats.size + Buffer.byteLength(JSON.stringify(text)) + ROOM_FOR_RECEIPTS > LIMITS.fileBytes) {
        throw new Error(`it is at the limit of ${LIMITS.fileBytes / MB} MB`);
      }
      const unsettled = readRange(fd, bookmarkIn(file, place, agent)?.offset ?? 0, stats.size);
      checkIsText(decodeWhole(unsettled));
      if (unsettled.length >= LIMITS.fileLines && countLines(fd, 0, stats.size) + 2 > LIMITS.fileLines) {
        throw new Error(`it is at the limit of ${LIMITS.fileLines} lines`);
      }
    });
  } catch (error) {
    throw unusableInbox(place, agent, causeOf(error));
  }
}
