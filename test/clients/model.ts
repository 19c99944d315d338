import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/**
 * A model on loopback that takes one scripted step for each request, and keeps the requests.
 * A step is `{ say }`, `{ write, text }`, `{ run }` or `{ spawn }`, and may have `meanwhile`,
 * which is called before the answer is sent.
 */
export class ScriptedModel {
  /** The bodies, as text, of the requests of the main agent and of its subagents. */
  requests = { main: [], subagent: [] };
  #steps = { main: [], subagent: [] };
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

  /** Sets what the agents will do next, and forgets the requests so far. */
  script(main, subagent = []) {
    this.#steps = { main: [...main], subagent: [...subagent] };
    this.requests = { main: [], subagent: [] };
  }

  async #answer(dialect, request, response) {
    if (request.method !== 'POST' || request.url.split('?')[0] !== dialect.path) {
      response.writeHead(404).end();
      return;
    }
    const agent = dialect.isSubagent(request.headers) ? 'subagent' : 'main';
    const body = await json(request);
    this.requests[agent].push(JSON.stringify(body));
    const step = this.#steps[agent].shift() ?? { say: 'The script has ended.' };
    step.meanwhile?.();
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of dialect.events(step, (this.#answered += 1), body)) {
      response.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  }
}
