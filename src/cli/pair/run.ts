import { readFileSync } from 'node:fs';
import { deliver } from '../../actions/delivery.ts';
import { callerOf, hasLiveHooks } from '../../clients/speaker.ts';
import { decodeWhole } from '../../platform/encoding.ts';
import { attempt, Failure, messageOf, Refusal } from '../../platform/errors.ts';
import { findProject } from '../../platform/project.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { checkAgent, isTeammate, sameAgent } from '../../protocols/names.ts';
import { didYouMean } from '../../protocols/near-name.ts';
import { readSession, type Actor } from '../../protocols/pairing/operations/team-write.ts';
import { lastReviewOf } from '../../protocols/pairing/rules/run.ts';
import { whatNext } from '../../protocols/pairing/rules/what-next.ts';
import type { Session } from '../../protocols/pairing/session.ts';
import { teamToChange } from '../../protocols/pairing/which-team.ts';
import { heartbeat } from '../../protocols/presence/presence.ts';
import { leadingOptions } from '../session/options.ts';
import { isThrownAway, print } from '../output.ts';
import { afterSessionCommand, notifyOfAfterFault } from '../speaker.ts';
import { VERBS, type Verb } from './verbs.ts';
import { commitRequest } from '../../actions/commit-approved.ts';

/** Clients cut the middle out of a command's output from about 10 KB. */
const ROOM = 9000;

const usageOf = (name: string): string => `pair ${name} ${VERBS[name]?.usage ?? ''}`.trim();

function help(): string {
  return [
    'Usage: pair [--as NAME] [VERB ...]',
    '',
    '  pair',
    '      Where things stand, and what is due from you',
    ...Object.entries(VERBS).flatMap(([name, { summary }]) => [`  ${usageOf(name)}`, `      ${summary}`]),
    '',
    'Each verb answers with what happened and what to do next. A TEXT of - is read from standard input.',
  ].join('\n');
}

function argumentsFor(
  name: string,
  { usage }: Verb,
  args: readonly string[],
): { words: string[]; text: string } {
  const parameters = usage.split(' ').filter(Boolean);
  const fixed = parameters.filter((parameter) => !/^(TEXT|\[)/.test(parameter)).length;
  const typed = args.slice(fixed).join(' ');
  const text = (typed === '-' ? decodeWhole(readFileSync(0)) : typed).trim();
  if (args.length < fixed || (text === '' && parameters.includes('TEXT'))) {
    throw new Failure(`Usage: ${usageOf(name)}`);
  }
  // Agents reach for options that other tools have, and the option would become the text.
  if (/^--?[a-z][\w-]*(=\S*)?$/.test(args[fixed] ?? '')) {
    throw new Refusal(`${name} does not take ${excerpt(args[fixed] ?? '', 40)}. Usage: ${usageOf(name)}`);
  }
  return { words: args.slice(0, fixed), text };
}

/** Who calls, as the hooks know it or as it says itself. */
function caller(options: ReadonlyMap<string, string>): { actor: Actor; agent: string; session: Session } {
  const project = findProject(options.get('dir'));
  const named = options.get('as');
  const known = callerOf(project, named === undefined ? undefined : checkAgent(named));
  const team = teamToChange(project, options.get('team') ?? known.team ?? undefined);
  const session = readSession(team);
  if (!isTeammate(known.agent)) {
    throw new Refusal(
      'pair is for the agents of a team, and cannot tell which you are. Start with: pair --as NAME',
    );
  }
  const names = session.teammates.map(({ name }) => name);
  const reviewer = lastReviewOf(session)?.reviewer;
  const agent = sameAgent(known.agent, reviewer) ? reviewer : session.teammate(known.agent)?.name;
  if (agent === undefined) {
    throw new Refusal(`${known.agent} is not in team ${team.team}.${didYouMean(known.agent, names)}`);
  }
  return { actor: { ...team, by: agent, checkout: project.checkout }, agent, session };
}

/** The command has succeeded by now, so a fault here is only a notice. */
async function sayWhatNext(actor: Actor, agent: string, verb: string, room: number): Promise<void> {
  await afterSessionCommand(actor);
  try {
    heartbeat(actor, agent, verb);
    if (isThrownAway(1)) return;
    // In a sandbox the commit is left to the hook that follows, which then has the next task to tell of.
    const saysNext = commitRequest(actor) === null;
    const occasion = { route: 'session', room, saysNext, isThorough: true } as const;
    await deliver({ place: actor, team: actor, agent }, occasion, (texts) => print('', texts.join('\n\n')));
  } catch (error) {
    notifyOfAfterFault('what waits for you could not be shown', error);
  }
}

export async function runPair(argv: readonly string[]): Promise<void> {
  const { options, words } = leadingOptions(argv, ['dir', 'team', 'as']);
  const [name, ...args] = words;
  if (name === 'help' || words.some((word) => word === '--help' || word === '-h')) {
    print(help());
    return;
  }
  const verb = name === undefined || !Object.hasOwn(VERBS, name) ? undefined : VERBS[name];
  if (name !== undefined && name !== 'status' && !verb) {
    throw new Refusal(`${excerpt(name, 40)} is not a verb of pair. It has ${listed(Object.keys(VERBS))}.`);
  }
  const given = name !== undefined && verb ? argumentsFor(name, verb, args) : null;
  const { actor, agent, session } = caller(options);
  const review = lastReviewOf(session);
  if (agent === review?.reviewer) {
    const { answerLastReviewer } = await import('./last-reviewer.ts');
    print(await answerLastReviewer(actor, session, review, { verb: name, words: [], text: '', ...given }));
    return;
  }
  try {
    const outcome =
      verb && given
        ? await verb.run({ actor, agent, session, ...given, hasHooks: hasLiveHooks(actor, agent) })
        : (await import('../../briefs/situation.ts')).standing(session, agent);
    print(outcome);
    if (session.isClosed) return;
    // A diff takes the room by itself.
    const room = name === 'diff' ? ROOM / 6 : Math.max(ROOM / 3, ROOM - outcome.length);
    await sayWhatNext(actor, agent, name ?? 'pair', room);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const next = attempt(() => whatNext(readSession(actor), agent));
    throw next === undefined ? error : new Refusal(`${messageOf(error)}\nNext: ${next}`);
  }
}
