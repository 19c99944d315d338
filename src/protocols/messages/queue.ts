import { readRange, withFile, type OpenFile } from '../../files/read.ts';
import type { Place } from '../../files/reading/load.ts';
import { countLines } from '../../files/tail.ts';
import { checkIsText, decodeWhole } from '../../platform/encoding.ts';
import { causeOf, Refusal } from '../../platform/errors.ts';
import { KB, LIMITS, MB } from '../../platform/limits.ts';
import { INBOXES, inboxPath, isForTeam, isQueued, messagesIn, type Message } from './messages.ts';

/** For the lines that will say that the last messages were delivered. */
const ROOM_FOR_RECEIPTS = 256 * KB;

function textOf({ fd, stats }: OpenFile): string {
  if (stats.size > LIMITS.fileBytes) throw new Error(`it is over the limit of ${LIMITS.fileBytes / MB} MB`);
  return checkIsText(decodeWhole(readRange(fd, 0, stats.size)));
}

function unusableInbox(place: Place, agent: string, cause: string): Refusal {
  return new Refusal(
    `${agent}'s inbox, ${inboxPath(place, agent)}, cannot be read: ${cause}. Move it aside, and try again.`,
  );
}

/** The agent's messages that have not been delivered. Refuses an inbox that cannot be read. */
export function readQueue(place: Place, agent: string): Message[] {
  const path = inboxPath(place, agent);
  try {
    const text = withFile(place.root, path, textOf);
    const messages = text ? messagesIn(INBOXES.format.read(null, { op: 'write', path, at: 0, text })) : [];
    return messages.filter((message) => isQueued(message) && isForTeam(message, place.team));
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
      if (textOf(file).length >= LIMITS.fileLines && countLines(fd, 0, stats.size) + 2 > LIMITS.fileLines) {
        throw new Error(`it is at the limit of ${LIMITS.fileLines} lines`);
      }
    });
  } catch (error) {
    throw unusableInbox(place, agent, causeOf(error));
  }
}
