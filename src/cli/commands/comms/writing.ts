import type { Command } from 'commander';
import { checkScope } from '../../../actions/holds.ts';
import { post, receivedText, setUpMailbox, syncMail } from '../../../actions/mail.ts';
import { Refusal } from '../../../platform/errors.ts';
import { count, listed, shellWord } from '../../../platform/words.ts';
import { findPost, type Draft } from '../../../protocols/mail/compose.ts';
import { checkMailbox } from '../../../protocols/mail/init.ts';
import { loadMail } from '../../../protocols/mail/mail.ts';
import { grillDraft } from '../../../protocols/mail/texts.ts';
import { travelNotice, whyItStaysHere } from '../../../protocols/mail/travel.ts';
import { isTeammate, sameAgent } from '../../../protocols/names.ts';
import { callersPlace, commaList, projectOf, projectToSetUp } from '../../options.ts';
import { notify, print, printLines } from '../../output.ts';
import { remindOfDebts } from '../../reminders.ts';
import { heardFrom } from '../../speaker.ts';
import { checkKnownHandle } from './reading.ts';

export async function setUp(handles: string[], { path }: { path?: string }, command: Command): Promise<void> {
  const { root } = projectToSetUp(command);
  const written = setUpMailbox(
    root,
    handles.flatMap((word) => commaList(word)),
    path,
  );
  const [first] = written;
  if (first === undefined) {
    print(`The mailbox in ${root} is already set up.`);
    return;
  }
  print(`Wrote ${listed(written)} in ${root}. Commit them.`);
  const why = await whyItStaysHere(root, first);
  if (why !== null) notify(why);
}

interface PostOptions {
  readonly as: string;
  readonly body?: string;
  readonly re?: string;
  readonly to?: string;
  readonly files?: string[];
  readonly path?: string;
}

async function publish(
  command: Command,
  { as, re, to, files, path }: PostOptions,
  entry: Pick<Draft, 'type' | 'subject' | 'body'> & Partial<Draft>,
): Promise<void> {
  const project = projectOf(command);
  const place = callersPlace(command);
  if (project.checkout !== project.root) notify(`The mailbox is in the main worktree, ${project.root}.`);
  const posted = await post(place, {
    as,
    re,
    to,
    mailbox: path === undefined ? undefined : checkMailbox(place.root, path),
    files: files?.map((each) => checkScope(project, each)),
    ...entry,
  });
  print(`Posted ${posted.header} to ${posted.file}`);
  for (const risk of posted.risks) notify(`Recorded ${risk}`);
  for (const notice of posted.notices) notify(notice);
  if (posted.type === 'CLAIM' || posted.type === 'RELEASE') remindOfDebts(place, as);
  const travel = await travelNotice(place.root, posted.file, `popcorn comms sync --as ${shellWord(as)}`);
  if (travel !== null) notify(travel);
  if (isTeammate(as)) await heardFrom(place, as, 'mail');
}

export function postEntry(
  type: string,
  subject: string,
  options: PostOptions,
  command: Command,
): Promise<void> {
  return publish(command, options, { type, subject, body: options.body });
}

export function grill(options: PostOptions & { re: string }, command: Command): Promise<void> {
  const handoff = findPost(loadMail(projectOf(command).root), options.re);
  if (sameAgent(handoff.author, options.as) && options.to === undefined) {
    throw new Refusal(`That entry is ${handoff.author}'s own. Grill a peer's handoff.`);
  }
  return publish(command, options, grillDraft(handoff));
}

const MAX_LISTED = 20;

export async function sync({ as }: { as?: string }, command: Command): Promise<void> {
  const place = callersPlace(command);
  if (as !== undefined) checkKnownHandle(loadMail(place.root), as);
  const synced = await syncMail(place.root, as);
  const { done, received, unmerged } = synced;
  printLines([...done, receivedText(synced), ...received.slice(-MAX_LISTED).map(({ id }) => `  ${id}`)]);
  if (unmerged > 0) {
    print(
      `${count(unmerged, 'entry is', 'entries are')} read from the remote's branches, and not yet in the files here.`,
    );
  }
  if (as === undefined || !isTeammate(as)) return;
  remindOfDebts(place, as);
  await heardFrom(place, as, 'mail');
}
