import { factsOf } from '../board/facts.ts';
import { BOARD_KINDS } from '../board/sources.ts';
import { latestEntries } from '../board/timeline.ts';
import { sameAgent } from '../protocols/names.ts';
import { KB } from '../platform/limits.ts';
import { loadFiles, type Place } from '../files/reading/load.ts';
import { excerpt } from '../platform/words.ts';

const SPEECH = ['message', 'mail', 'chat', 'checkpoint'];

/** A sentence on what the agent last said, by any protocol. */
export function lastWords(place: Place, agent: string): string {
  const { histories } = factsOf(loadFiles(place, BOARD_KINDS, { tailBytes: KB }));
  const [last] = latestEntries(
    histories,
    1,
    (entry) => sameAgent(entry.agent, agent) && SPEECH.includes(entry.kind),
  );
  return last ? `${agent} last said: "${excerpt(last.text, 400)}".` : `${agent} has said nothing about it.`;
}
