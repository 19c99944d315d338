import { boardAt, type Board } from '../board/board.ts';
import { BOARD_KINDS, virtualFiles } from '../board/sources.ts';
import { virtualWrite } from '../files/reading/change.ts';
import { readChanges, type Files } from '../files/reading/files.ts';
import { loadFiles } from '../files/reading/load.ts';
import { loadConfig } from '../platform/config.ts';
import {
  NOTHING_PAST,
  saveAbridgement,
  type Abridgement,
} from '../protocols/pairing/abridging/abridgement.ts';
import { entriesIn, loadAbridged } from '../protocols/pairing/abridging/load.ts';
import { abridgementOf, readSources } from '../protocols/pairing/abridging/make.ts';
import { openAdvice } from '../protocols/pairing/rules/advice.ts';
import { closeAdvice, closeReasons } from '../protocols/pairing/rules/close-check.ts';
import { isFinished } from '../protocols/pairing/rules/tasks.ts';
import type { Team } from '../protocols/pairing/teams.ts';

/** All that a command or a hook learns from the session. */
function verdictsOf({ session, needs, warnings, agents }: Board): string {
  return JSON.stringify([
    needs,
    warnings,
    agents.map(({ name, liveness, due }) => [name, liveness, due]),
    session && [
      session.teammates,
      session.tasks.filter(({ status }) => !isFinished(status)),
      session.drives.slice(-2),
      openAdvice(session.advice).map(({ id, text, at }) => [id, text, at]),
      closeReasons(session),
      closeAdvice(session),
    ],
  ]);
}

function withEntries(abridgement: Abridgement, files: Files): Abridgement {
  const { log, ledger, events, metas, chats, inboxes } = entriesIn(files);
  return {
    ...abridgement,
    log: { ...abridgement.log, entries: log },
    ledger: { ...abridgement.ledger, entries: ledger },
    events: { ...abridgement.events, entries: events },
    metas: { ...abridgement.metas, entries: metas },
    chats: { ...abridgement.chats, entries: chats },
    inboxes: { ...abridgement.inboxes, entries: inboxes },
  };
}

/** Notes what of a long session is past. It is kept only if the board says the same without that past as with it. */
export function abridge(team: Team): void {
  const sources = readSources(team);
  const outside = Object.entries(virtualFiles(team, loadConfig().thresholds)).map(([path, text]) =>
    virtualWrite(path, text),
  );
  const boardOf = (files: Files): Board => boardAt(readChanges(files, outside), sources.at);
  const whole = boardOf(loadFiles(team, BOARD_KINDS));
  const { session, needs } = whole;
  if (session === null || session.isClosed) return;
  const made = abridgementOf(
    team,
    session,
    sources,
    needs.map(({ subject }) => subject),
  );
  if (made === null) return;

  // No event is new yet.
  const trial = { ...made, events: { ...made.events, entries: Infinity } };
  const files = loadAbridged(team, BOARD_KINDS, trial);
  const isFaithful = files !== null && verdictsOf(boardOf(files)) === verdictsOf(whole);
  // Saying that nothing is past puts off the next try until the session has grown.
  saveAbridgement(team, isFaithful ? withEntries(made, files) : withEntries(NOTHING_PAST, whole.files));
}
