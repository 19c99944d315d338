import { join } from 'node:path';
import { assign } from '../actions/assign.ts';
import type { AssignRequest } from '../actions/assignment.ts';
import { requestRetros, requestShutdown } from '../actions/close-out.ts';
import { nudge } from '../actions/nudge.ts';
import { addPlan } from '../actions/plan.ts';
import { approve } from '../actions/verdict.ts';
import { runVerification, setVerification } from '../actions/verify.ts';
import { loadBoard } from '../board/board.ts';
import { SECOND } from '../platform/time.ts';
import { availabilityIn } from '../protocols/code/availability.ts';
import { showUnseen } from '../protocols/code/operations/show.ts';
import { takeSnapshots } from '../protocols/code/operations/take.ts';
import { writeRequest } from '../protocols/code/requests.ts';
import { takeQueued } from '../protocols/messages/operations.ts';
import { LEAD } from '../protocols/names.ts';
import { EDIT_LOG } from '../protocols/pairing/files.ts';
import { editLine } from '../protocols/pairing/formats/edits.ts';
import { raiseAdvice, resolveAdvice } from '../protocols/pairing/operations/advice.ts';
import { declareState, logCheckpoint, publishReady } from '../protocols/pairing/operations/agent-state.ts';
import { acknowledgeChat, markReviewed, postChat } from '../protocols/pairing/operations/chat.ts';
import { submitRetro } from '../protocols/pairing/operations/notes.ts';
import { closeTeam } from '../protocols/pairing/operations/lifecycle.ts';
import { completeRetro } from '../protocols/pairing/operations/retro-draft.ts';
import { raiseFlag, submitTask } from '../protocols/pairing/operations/review.ts';
import { changeTeam, readSession } from '../protocols/pairing/operations/team-write.ts';
import { readPlan } from '../protocols/pairing/plan.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { codeDigest } from '../protocols/pairing/verification/code.ts';
import { checksRequest } from '../protocols/pairing/verification/requests.ts';
import { commitAll } from './repository.ts';

export const AGENTS = ['craftsman', 'expert', 'scout'];

/** The demo's agents and its lead. Whatever they do goes through the real operations. */
export class Cast {
  readonly #team: Team;

  constructor(team: Team) {
    this.#team = team;
  }

  assign(request: AssignRequest): Promise<unknown> {
    return assign(this.#team, request);
  }

  nudge(agent: string, text: string): Promise<unknown> {
    return nudge(this.#team.root, loadBoard(this.#team), { agent, text });
  }

  requestRetros(): Promise<unknown> {
    return requestRetros(this.#team);
  }

  writeRetro(): Promise<unknown> {
    return completeRetro({ ...this.#team, by: LEAD });
  }

  close(): Promise<unknown> {
    return closeTeam({ ...this.#team, by: LEAD }, false);
  }

  state(agent: string, role: string, phase: string, task: string, nextAction: string): Promise<unknown> {
    return declareState(this.#team, { agent, role, phase, task, blockedOn: '', nextAction });
  }

  /** An edit with a tool, which a hook logs. */
  async edit(agent: string, path: string, text: string): Promise<void> {
    await changeTeam(this.#team, {}, ({ batch, now }) =>
      batch.replace(path, text).append(EDIT_LOG, editLine(now, agent, path, null)),
    );
    this.#afterTool();
  }

  /** A change through a shell, which no hook can see. */
  async overwrite(path: string, text: string): Promise<void> {
    await changeTeam(this.#team, {}, ({ batch }) => batch.replace(path, text));
    this.#afterTool();
  }

  async commit(agent: string, subject: string): Promise<void> {
    await commitAll(this.#team.root, agent, subject);
    this.#afterTool();
  }

  /** The agent reads all that it has not been shown. */
  async look(agent: string, task: string): Promise<void> {
    (await showUnseen(this.#team, agent, task)).markShown();
  }

  plan(text: string): Promise<unknown> {
    return addPlan(this.#team, readPlan(text, join(this.#team.root, 'plan.md')));
  }

  setChecks(command: string): Promise<void> {
    return setVerification(this.#team, command);
  }

  /** The checks run here and unfenced: the code is our own, and no worker may outlive the demo. */
  async submit(agent: string, note: string): Promise<void> {
    await submitTask(this.#team, agent, note, codeDigest(this.#team.root));
    const request = checksRequest(this.#team);
    if (request) await runVerification(this.#team, { request, isFenced: false });
  }

  async approve(agent: string, task: string, note: string): Promise<void> {
    await this.look(agent, task);
    await approve(this.#team, agent, note, 10 * SECOND);
  }

  flag(agent: string, text: string): Promise<void> {
    return raiseFlag(this.#team, agent, text);
  }

  /** Real agents take seconds between two steps, and the script must not outrun the snapshots. */
  settle(): Promise<void> {
    return takeSnapshots(this.#team);
  }

  #afterTool(): void {
    if (availabilityIn(this.#team.root) === 'on') writeRequest(this.#team, [], Date.now(), null);
  }

  log(text: string): Promise<unknown> {
    return logCheckpoint(this.#team, text, null);
  }

  chat(task: string, agent: string, kind: string, text: string): Promise<unknown> {
    return postChat(this.#team, task, agent, kind, text);
  }

  read(agent: string, task: string): Promise<unknown> {
    return acknowledgeChat(this.#team, agent, task, readSession(this.#team).chatFile(task)?.doc?.lines ?? 0);
  }

  ready(agent: string, task: string, kind: string, notes: string): Promise<unknown> {
    return publishReady(this.#team, agent, task, kind, notes);
  }

  review(agent: string): Promise<unknown> {
    return markReviewed(this.#team, agent);
  }

  advise(type: string, id: string, author: string, text: string): Promise<unknown> {
    return raiseAdvice(this.#team, { type, id, author, text });
  }

  resolve(by: string, id: string, outcome: string, detail: string): Promise<unknown> {
    return resolveAdvice({ ...this.#team, by }, id, outcome, detail);
  }

  retro(agent: string, text: string): Promise<unknown> {
    return submitRetro(this.#team, agent, text);
  }

  async shutDown(): Promise<void> {
    await requestShutdown(this.#team);
    for (const { name, role } of readSession(this.#team).teammates) {
      await this.state(name, role ?? 'navigator', 'shutdown', '', '');
    }
  }

  /** Each agent takes its messages, and answers any nudge. */
  async checkInboxes(): Promise<void> {
    for (const agent of AGENTS) {
      for (const { category, task } of await takeQueued(this.#team, agent, 'session')) {
        if (category === 'NUDGE' && task !== null) {
          await this.chat(task, agent, 'answer', 'Seen. I am on it.');
        }
      }
    }
  }
}
