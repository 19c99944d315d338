import { loopJson } from '../protocols/loop/report.ts';
import { lineCount } from '../protocols/pairing/formats/edits.ts';
import { closeReasons } from '../protocols/pairing/rules/close-check.ts';
import { editLogOf } from '../protocols/pairing/session.ts';
import { isExpired } from '../protocols/holds/incursions.ts';
import { isoSeconds } from '../platform/time.ts';
import type { Board } from './board.ts';

export function jsonTime(at: number | null | undefined): string | null {
  return typeof at === 'number' ? isoSeconds(at) : null;
}

/** What `status --json` prints. Scripts depend on it: add keys freely, and never change or remove one. */
export function statusJson(board: Board): Record<string, unknown> {
  const { session, now } = board;
  const reasons = session ? closeReasons(session) : [];
  return {
    schema: 1,
    team: session?.team ?? null,
    mode: session?.mode ?? null,
    closed: session?.isClosed ?? false,
    agents: board.agents.map(({ name, role, phase, task, lastSign, liveness, due, pane }) => ({
      name,
      role,
      phase,
      task,
      lastSeen: jsonTime(lastSign?.at),
      lastSign: lastSign?.what ?? null,
      liveness,
      due: due.map(({ code }) => code),
      pane,
    })),
    tasks: (session?.tasks ?? []).map(
      ({ id, title, status, driver, navigator, advisor, doneWhen, after }) => ({
        id,
        title,
        status,
        driver,
        navigator,
        advisor,
        doneWhen,
        after,
      }),
    ),
    advice: (session?.advice ?? []).map(({ id, type, status, isBlocking, author, text, resolution }) => ({
      id,
      type,
      status,
      blocking: isBlocking,
      author,
      detail: text,
      resolution: resolution?.text ?? null,
    })),
    attention: board.needs.map(({ kind, subject, text }) => ({ kind, subject, text })),
    closeCheck: {
      ok: reasons.length === 0,
      reasons: reasons.map(({ code, subject }) => ({ code, subject })),
    },
    messages: board.messages.map(({ id, at, from, to, category, text, state, route }) => ({
      id,
      at: jsonTime(at),
      from,
      to,
      category,
      text,
      state,
      route,
    })),
    holds: board.holds.map((hold) => {
      const { scope, agent, source, task, expiresAt } = hold;
      return { scope, agent, source, task, expiresAt: jsonTime(expiresAt), expired: isExpired(hold, now) };
    }),
    loops: board.loops.map(loopJson),
    editLogLines: lineCount(editLogOf(board.files)),
    warnings: board.warnings.map(({ file, line, message }) => ({ file, line, message })),
  };
}
