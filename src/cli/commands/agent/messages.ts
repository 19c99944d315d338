import type { Command } from 'commander';
import { readsOnlyMail } from '../../../actions/mail.ts';
import { send } from '../../../actions/send.ts';
import { loadBoard } from '../../../board/board.ts';
import { jsonTime } from '../../../board/status.ts';
import { shellWord } from '../../../platform/words.ts';
import { messageText } from '../../../protocols/messages/wording.ts';
import { acknowledge, readInbox, takeQueued } from '../../../protocols/messages/operations.ts';
import { callersPlace } from '../../options.ts';
import { notify, print, printJson, printLines } from '../../output.ts';

export async function sendMessage(
  words: string[],
  { as, to, category }: { as: string; to: string; category: string },
  command: Command,
): Promise<void> {
  const place = callersPlace(command);
  const board = loadBoard(place);
  const sent = await send(place, { from: as, to, category, text: words.join(' ') });
  printLines(sent.map((copy) => `Queued for ${copy.to} (${copy.id}).`));
  for (const { to: name } of sent.filter((copy) => readsOnlyMail(board, copy.to))) {
    notify(
      `${name} has not been seen in this clone, and a message will not travel to another. Use the mailbox: popcorn comms post ACTION-REQUESTED SUBJECT --as ${shellWord(as)} --to ${shellWord(name)}`,
    );
  }
}

export async function printInbox(
  { as, all, json }: { as: string; all?: boolean; json?: boolean },
  command: Command,
): Promise<void> {
  const place = callersPlace(command);
  await takeQueued(place, as, 'inbox');
  const messages = readInbox(place, as).filter(
    ({ acknowledgedAt }) => all === true || acknowledgedAt === null,
  );
  if (json) {
    printJson(
      messages.map(({ id, at, from, category, text, acknowledgedAt }) => ({
        id,
        at: jsonTime(at),
        from,
        category,
        text,
        acknowledged: acknowledgedAt !== null,
      })),
    );
  } else {
    print(
      messages.map((message) => messageText(message, Infinity, 'popcorn', false)).join('\n\n') ||
        `No messages for ${as}.`,
    );
  }
}

export async function acknowledgeMessage(
  id: string,
  { as }: { as: string },
  command: Command,
): Promise<void> {
  await acknowledge(callersPlace(command), as, id);
  print(`Acknowledged ${id}.`);
}
