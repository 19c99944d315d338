import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const USAGE = { input: 1000, output: 100 };

/**
 * A model on loopback that answers each request with one step, and keeps the requests.
 *
 * A step is `{ say }`, `{ write, text }`, `{ run }` (with a `description`; with `escalate`, Codex asks the human first),
 * `{ spawn }`, `{ tool, input }` or `{ fail: STATUS }`. It may have `usage: { input, output }`, and
 * `meanwhile`, which is called and awaited before the answer is sent.
 */
export class ScriptedModel {
  /** The bodies, as text, of the requests of the main agent and of its subagents. */
  requests = { main: [], subagent: [] };
  /** Every request of a turn, as `follow` is given it, with the `step` that answered it. */
  log = [];
  /** Requests for titles and suggestions, which are no turn. */
  asides = 0;
  #decide = () => undefined;
  #answered = 0;

  static async start(dialect) {
    const model = new ScriptedModel();
    const server = createServer((request, response) => model.#answer(dialect, request, response));
    await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => {
      server.closeAllConnections();
      server.close();
    });
    model.url = `http://127.0.0.1:${server.address().port}`;
    return model;
  }

  /** Sets what the agents will do next, a step for each request, and forgets the requests so far. */
  script(main, subagent = []) {
    const steps = { main: [...main], subagent: [...subagent] };
    this.requests = { main: [], subagent: [] };
    this.follow(({ agent }) => steps[agent].shift());
  }

  /**
   * Has `decide` choose each step from the request alone. It is given `turns`, the conversation as
   * `{ isOwn, text }`; `text`, all that the model was told; `news`, what it was told since it last
   * spoke; `session`, `agent` (main or subagent), `at` and the `body`.
   */
  follow(decide) {
    this.#decide = decide;
  }

  async #choose(dialect, headers, body) {
    if (dialect.isAside(body)) {
      this.asides += 1;
      return { say: dialect.aside(body) };
    }
    const agent = dialect.isSubagent(headers) ? 'subagent' : 'main';
    const turns = dialect.turns(body);
    const told = (some) => some.flatMap(({ isOwn, text }) => (isOwn ? [] : [text])).join('\n');
    const news = told(turns.slice(turns.findLastIndex(({ isOwn }) => isOwn) + 1));
    const session = dialect.session(headers, body);
    const request = { at: Date.now(), agent, session, turns, text: told(turns), news, body };
    this.requests[agent].push(JSON.stringify(body));
    this.log.push(request);
    request.step = (await this.#decide(request)) ?? { say: 'The script has ended.' };
    return request.step;
  }

  async #answer(dialect, request, response) {
    if (request.method !== 'POST' || request.url.split('?')[0] !== dialect.path) {
      response.writeHead(404).end();
      return;
    }
    const body = await json(request);
    const step = await this.#choose(dialect, request.headers, body);
    await step.meanwhile?.();
    if (step.fail) {
      response.writeHead(step.fail, { 'content-type': 'application/json', 'x-should-retry': 'false' });
      response.end(JSON.stringify(dialect.error(step.fail)));
      return;
    }
    this.#answered += 1;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of dialect.events(step, this.#answered, body, step.usage ?? USAGE)) {
      const data = typeof event === 'string' ? event : JSON.stringify(event);
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`);
    }
    response.end();
  }
}
