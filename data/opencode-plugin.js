// Written by popcorn, which puts SETTINGS above. It hands OpenCode's events to `popcorn hook opencode`, and
// carries out the answers. To take it out, run: popcorn hooks remove opencode
/* global SETTINGS */
import { spawn } from 'node:child_process';
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

const LOADED = Symbol.for('popcorn.plugins');

/** Never fails: a fault of popcorn's must not stop OpenCode. */
function runHook(payload, flags = '') {
  return new Promise((resolve) => {
    const child = spawn('/bin/sh', ['-c', `exec ${SETTINGS.command} ${flags}`], { cwd: payload.directory });
    const printed = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => (printed[stream] += text));
    }
    child.on('error', () => resolve(printed)).on('close', (exit) => resolve({ ...printed, exit }));
    child.stdin.on('error', () => undefined).end(JSON.stringify(payload));
  });
}

/** One conversation, whose events reach popcorn in the order in which they happened. */
class Session {
  /** Those that run now, by ID, with the hook's answer to each. */
  calls = new Map();
  /** What the turn under way would end as. Null between turns. */
  ending = null;
  #queue = Promise.resolve();

  constructor({ client, directory }, sessionID, parent) {
    Object.assign(this, { client, directory, sessionID, parent });
    this.transcript = parent?.transcript ?? join(SETTINGS.usageFolder, `${sessionID}.jsonl`);
  }

  #payload(type, fields) {
    const { sessionID, directory, transcript, agent, window } = this;
    const model = this.model?.modelID;
    const parentID = this.parent?.sessionID;
    return { type, sessionID, parentID, directory, transcript, agent, model, window, ...fields };
  }

  /** In a project that does not use popcorn the hook is silent, and is asked only when that may have changed. */
  tell(type, fields) {
    const payload = this.#payload(type, fields);
    const mayBeNews =
      ['session.created', 'chat.message'].includes(type) || /popcorn/.test(fields?.args?.command);
    const ask = async () => {
      const { stdout } = this.isInUse || mayBeNews ? await runHook(payload) : {};
      if (stdout) this.isInUse = true;
      return stdout ? JSON.parse(stdout) : {};
    };
    this.#queue = this.#queue.then(ask).catch(() => ({}));
    return this.#queue;
  }

  async start(cause) {
    this.greeting = (await this.tell('session.created', { cause })).context;
  }

  /** As the agent and the model that the user chose, since the default agent may be allowed more. */
  async prompt(text) {
    const path = { id: this.sessionID };
    const messages = this.agent ? [] : ((await this.client.session.messages({ path })).data ?? []);
    const { agent, model } = messages.findLast(({ info }) => info.role === 'user')?.info ?? this;
    await this.client.session.promptAsync({ path, body: { agent, model, parts: [{ type: 'text', text }] } });
  }

  /** Waits while the agent rests, and starts a turn when there is news for it. */
  async rest(type) {
    if (!this.isInUse) return;
    const { exit, stderr } = await runHook(this.#payload(type), '--wait');
    if (exit === 2 && this.ending === null) await this.prompt(stderr.trim());
  }

  async endTurn() {
    const { ending, lastWords, wasHeld } = this;
    if (ending === null) return;
    Object.assign(this, { ending: null, lastWords: '' });
    this.calls.clear();
    const { block } = await this.tell(ending.type, { error: ending.error, lastWords, wasHeld });
    this.wasHeld = block !== undefined;
    if (this.parent || ending.type !== 'session.idle') return;
    // OpenCode cannot be kept from stopping, so a hold is a new prompt.
    await (block === undefined ? this.rest(ending.type) : this.prompt(block));
  }

  noteAnswer({ id, tokens, modelID, summary, time }) {
    if (id !== this.answer && !summary && !time.completed) this.ending = { type: 'session.idle' };
    this.answer = id;
    if (!time.completed || !this.isInUse) return;
    mkdirSync(SETTINGS.usageFolder, { recursive: true, mode: 0o700 });
    const line = { id, tokens, modelID, summary, isSubagent: this.parent !== undefined };
    appendFileSync(this.transcript, `${JSON.stringify(line)}\n`);
  }
}

export const Popcorn = async (context) => {
  // OpenCode may load a plugin twice.
  const loaded = (globalThis[LOADED] ??= new Set());
  if (loaded.has(context.directory)) return {};
  loaded.add(context.directory);

  const sessions = new Map();
  const open = (id, cause, parentID) => {
    const parent = sessions.get(parentID);
    // A second conversation in one window takes the place of the first, as /new does.
    const isReplacing = !parentID && cause === 'startup' && sessions.size > 0;
    const session = new Session(context, id, parent?.parent ?? parent);
    sessions.set(id, session);
    session.started = session.start(isReplacing ? 'clear' : cause);
    return session;
  };
  const sessionOf = (id) => sessions.get(id) ?? open(id, 'resume');

  const { POPCORN_RESUMED: resumed } = process.env;
  if (resumed) {
    const session = sessionOf(resumed);
    session.started.then(() => session.rest('session.created')).catch(() => undefined);
  }

  const events = {
    'session.created': ({ info }) => sessions.has(info.id) || open(info.id, 'startup', info.parentID),
    'session.idle': (_, session) => session?.endTurn(),
    'session.compacted': (_, session) => session?.tell('session.compacted'),
    'session.error'({ error }, session) {
      if (!session?.ending) return;
      const type = error?.name === 'MessageAbortedError' ? 'session.aborted' : 'session.error';
      const { statusCode, message = error?.name } = error?.data ?? {};
      session.ending = { type, error: [statusCode, message].filter(Boolean).join(' ') };
    },
    'message.updated': ({ info }) =>
      info.role === 'assistant' && sessions.get(info.sessionID)?.noteAnswer(info),
    'message.part.updated'({ part }) {
      const session = sessions.get(part.sessionID);
      if (part.type === 'text' && session?.answer === part.messageID) session.lastWords = part.text;
    },
    // What the user's settings deny is never asked about, so it stays denied.
    'permission.asked'({ id, sessionID, permission, metadata, tool }, session) {
      const { answer, ...call } = session?.calls.get(tool?.callID) ?? { tool: permission, args: metadata };
      if (permission !== 'bash' || !answer?.allow) return session?.tell('permission.asked', call);
      const reply = { path: { id: sessionID, permissionID: id }, body: { response: 'once' } };
      return context.client.postSessionIdPermissionsPermissionId(reply);
    },
    'permission.replied'({ reply }, session) {
      if (reply === 'reject' && session?.ending) session.ending = { type: 'session.aborted' };
    },
  };

  return {
    async event({ event: { type, properties } }) {
      const handle = async () => events[type]?.(properties, sessions.get(properties.sessionID));
      handle().catch(() => undefined);
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      const session = sessionOf(sessionID);
      await session.started;
      Object.assign(session, {
        agent: message.agent,
        model: message.model,
        ending: { type: 'session.idle' },
      });
      const prompt = parts.find(({ type }) => type === 'text')?.text;
      const answer = await session.tell('chat.message', { prompt });
      const text = [session.greeting, answer.context].filter(Boolean).join('\n\n');
      session.greeting = undefined;
      if (text === '' || parts.length === 0) return;
      const id = `${parts.at(-1).id}p`;
      parts.push({ id, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
    },

    async 'chat.params'({ sessionID, agent, model }) {
      const session = sessions.get(sessionID);
      if (session?.agent === agent) session.window = model.limit?.input || model.limit?.context;
    },

    async 'shell.env'({ sessionID }, { env }) {
      const session = sessions.get(sessionID);
      env.POPCORN_OPENCODE_SESSION = (session?.parent ?? session)?.sessionID ?? '';
      env.POPCORN_RESUMED = '';
    },

    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      const session = sessionOf(sessionID);
      const answer = await session.tell('tool.execute.before', { tool, callID, args });
      if (answer.block) throw new Error(answer.block);
      if (answer.allow) args.command = answer.allow;
      session.calls.set(callID, { tool, callID, args, answer });
    },

    async 'tool.execute.after'({ tool, sessionID, callID, args }, result) {
      const session = sessionOf(sessionID);
      const earlier = session.calls.get(callID)?.answer.context;
      session.calls.delete(callID);
      const answer = await session.tell('tool.execute.after', { tool, callID, args });
      const text = [earlier, answer.context].filter(Boolean).join('\n\n');
      if (text === '') return;
      // A tool of an MCP server gives a list of parts.
      if (Array.isArray(result.content)) result.content.push({ type: 'text', text });
      else result.output = `${result.output}\n\n${text}`;
    },

    async 'experimental.session.compacting'({ sessionID }) {
      await sessionOf(sessionID).tell('session.compacting');
    },

    async dispose() {
      loaded.delete(context.directory);
      const mains = [...sessions.values()].filter(({ parent }) => !parent);
      await Promise.all(mains.map((session) => session.tell('dispose')));
    },
  };
};
