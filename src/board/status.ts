import { taskCodeJson } from '../protocols/code/json.ts';
import { loopJson } from '../protocols/loop/report.ts';
import { lineCount } from '../protocols/pairing/formats/edits.ts';
import { closeReasons } from '../protocols/pairing/rules/close-check.ts';
import { verificationState } from '../protocols/pairing/rules/verification.ts';
import { editLogOf, type Session } from '../protocols/pairing/session.ts';
import { isExpired } from '../protocols/holds/hold.ts';
import { invasionsBy } from '../protocols/holds/incursions.ts';
import { autoModeOf } from '../protocols/pairing/auto-mode.ts';
import type { Need } from '../protocols/report.ts';
import { isoSeconds } from '../platform/time.ts';
import type { Agent } from './agents.ts';
import type { Board } from './board.ts';
import { tokensOfTask } from './tokens.ts';
import { whoseTurn } from './whose-turn.ts';
import { flagsOf, reviewState } from '../protocols/pairing/rules/review.ts';

export function jsonTime(at: number | null | undefined): string | null {
  return typeof at === 'number' ? isoSeconds(at) : null;
}

type Json = Record<string, unknown>;

export function needJson({ kind, subject, text, since }: Need): Json {
  return { kind, subject, text, since: jsonTime(since) };
}

function agentJson(agent: Agent, board: Board): Json {
  const { name, role, phase, task, lastHeartbeat, liveness, due, pane, client, model, evidence } = agent;
  return {
    name,
    role,
    phase,
    task,
    lastSeen: jsonTime(lastHeartbeat?.at),
    lastSign: lastHeartbeat?.what ?? null,
    liveness,
    due: due.map(({ code }) => code),
    pane,
    client,
    model,
    activity: agent.toolCall?.text ?? null,
    lastWords: agent.lastWords?.text ?? null,
    tokens: agent.tokens,
    contextPercent: agent.contextPercent,
    state: agent.state,
    since: jsonTime(agent.since),
    reason: agent.reason || null,
    invading: invasionsBy(board.incursions, name).length > 0,
    evidence: evidence && { source: evidence.source, what: evidence.what, at: jsonTime(evidence.at) },
  };
}

function verificationJson(verification: NonNullable<Session['verification']>): Json {
  return {
    command: verification.command,
    state: verificationState(verification),
    at: verification.last?.at ?? null,
  };
}

function autoJson({ files }: Board): 'off' | 'paused' | 'on' {
  const auto = autoModeOf(files);
  if (auto === null) return 'off';
  return auto.pause ? 'paused' : 'on';
}

/** What `status --json` prints. Scripts depend on it: add keys freely, and never change or remove one. */
export function statusJson(board: Board): Json {
  const { session, now } = board;
  const reasons = session ? closeReasons(session) : [];
  return {
    schema: 1,
    team: session?.team ?? null,
    branch: board.teams.find(({ name }) => name === session?.team)?.branch ?? null,
    mode: session?.mode ?? null,
    closed: session?.isClosed ?? false,
    goal: session?.goal?.title ?? null,
    turn: whoseTurn(board),
    auto: autoJson(board),
    flags: (session ? flagsOf(session) : []).map(({ task, agent, text }) => ({ task, agent, text })),
    pausedAt: jsonTime(session?.pausedAt ?? null),
    verification: session?.verification ? verificationJson(session.verification) : null,
    agents: board.agents.map((agent) => agentJson(agent, board)),
    tasks: (session?.tasks ?? []).map(
      ({ id, title, status, driver, navigator, advisor, doneWhen, after, description }) => ({
        id,
        title,
        status,
        driver,
        navigator,
        advisor,
        doneWhen,
        after,
        description,
        review: session && reviewState(session, id),
        tokens: tokensOfTask(board, id),
        code: taskCodeJson(board.code, { id, navigator }),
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
      resolvedBy: resolution?.author ?? null,
    })),
    attention: board.attention.map((need) => ({ ...needJson(need), needsYou: board.needs.includes(need) })),
    closeCheck: {
      ok: reasons.length === 0,
      reasons: reasons.map(({ code, subject }) => ({ code, subject })),
    },
    messages: board.messages.map(({ id, at, from, to, category, text, state, route, answer }) => ({
      id,
      at: jsonTime(at),
      from,
      to,
      category,
      text,
      state,
      route,
      answer: answer?.text ?? null,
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
