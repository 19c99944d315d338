import * as z from 'zod/mini';
import type { Batch } from '../../files/batch.ts';
import { withFile } from '../../files/read.ts';
import { readRecord } from '../../files/small-record.ts';
import { attempt } from '../../platform/errors.ts';
import { teamFolder } from '../../platform/project.ts';
import { jsonLine } from '../../platform/validate.ts';
import { agentKey, sameAgent } from '../names.ts';
import { payloadText, type SessionEvent } from '../pairing/formats/events.ts';
import { readSession } from '../pairing/operations/team-write.ts';
import { openAdvice } from '../pairing/rules/advice.ts';
import type { Session } from '../pairing/session.ts';
import type { Team } from '../pairing/teams.ts';
import { adviceFor } from './addressees.ts';
import { adviceNews, answerNews, NEWS_EVENTS, newsInEvents, type News } from './news.ts';
import { eventsAfter } from './recent-events.ts';
import { agentsFolder } from '../../files/home.ts';

// How far each agent has heard. While nothing is new, that costs a hook three small reads.

const heardSchema = z.object({
  version: z.literal(1),
  team: z.string(),
  eventsOffset: z.int(),
  /** The ledger's size and time. Advice is taken from there, since some is written by hand and has no event. */
  ledgerStamp: z.string(),
  /** The open advice that it has been told of, and its own that is still open. */
  told: z.array(z.string()),
  awaited: z.array(z.string()),
});
type Heard = z.infer<typeof heardSchema>;

export interface Unheard {
  readonly news: readonly News[];
  /** Adds to a batch that the agent has heard all this. Null when that would change nothing. */
  readonly markHeard: ((batch: Batch) => void) | null;
}

export const NOTHING_UNHEARD: Unheard = { news: [], markHeard: null };

function pathOf(team: Team, agent: string): string {
  return `${agentsFolder(team)}/hooks/heard/${agentKey(agent)}.json`;
}

function ledgerStampOf({ root, team }: Team): string {
  const path = `${teamFolder(team)}/ADVICE.md`;
  return attempt(() => withFile(root, path, ({ stats }) => `${stats.size} ${stats.mtimeMs}`)) ?? '';
}

function inLedger(
  session: Session,
  agent: string,
  heard: Heard | null,
  events: readonly SessionEvent[],
): { news: News[]; told: string[]; awaited: string[] } {
  const open = openAdvice(session.advice);
  const toAnswer = adviceFor(session, open, agent);
  const told = new Set(heard?.told);
  const resolves = events.filter(({ name }) => name === 'resolve');
  const answered = new Set([...(heard?.awaited ?? []), ...resolves.map((event) => payloadText(event, 'id'))]);
  for (const event of resolves) if (sameAgent(event.by, agent)) answered.delete(payloadText(event, 'id'));
  const answers = session.advice.filter(
    ({ id, status, author }) => status !== 'OPEN' && answered.has(id) && sameAgent(author, agent),
  );
  const answererOf = (id: string): string | null =>
    resolves.findLast((event) => payloadText(event, 'id') === id)?.by ?? null;
  const news = [
    ...toAnswer.filter(({ id }) => !told.has(id)).map((item) => adviceNews(session, item)),
    ...answers.map((item) => answerNews(item, answererOf(item.id))),
  ];
  for (const { id } of toAnswer) told.add(id);
  return {
    news,
    told: open.map(({ id }) => id).filter((id) => told.has(id)),
    awaited: open.filter(({ author }) => sameAgent(author, agent)).map(({ id }) => id),
  };
}

/** The news that an agent of the team has not been given yet. */
export function readUnheard(team: Team, agent: string): Unheard {
  const saved = readRecord(team.root, pathOf(team, agent), heardSchema);
  const heard = saved?.team === team.team ? saved : null;
  // Taken before the ledger is read, so that a change in between is read again.
  const ledgerStamp = ledgerStampOf(team);
  const { events, end } = eventsAfter(team, heard?.eventsOffset ?? null);
  if (heard?.eventsOffset === end && heard.ledgerStamp === ledgerStamp) return NOTHING_UNHEARD;

  const fromOthers = events.filter(({ name, by }) => NEWS_EVENTS.includes(name) && !sameAgent(by, agent));
  const needsLedger =
    heard?.ledgerStamp !== ledgerStamp ||
    events.some(({ name }) => name === 'task_claim' || name === 'resolve');
  const session = (needsLedger || fromOthers.length > 0) && readSession(team);
  const { news, told, awaited } =
    session && needsLedger && session.ledgerFault === null
      ? inLedger(session, agent, heard, events)
      : { news: [], told: heard?.told ?? [], awaited: heard?.awaited ?? [] };
  const next: Heard = { version: 1, team: team.team, eventsOffset: end, ledgerStamp, told, awaited };
  return {
    news: session ? [...news, ...newsInEvents(session, fromOthers, agent)] : [],
    markHeard: (batch) => batch.replace(pathOf(team, agent), jsonLine(next)),
  };
}
