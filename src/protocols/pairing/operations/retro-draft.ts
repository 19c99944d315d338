import { isPresent } from '../../../platform/lists.ts';
import { escapeText } from '../../../files/reading/escaping.ts';
import { fileOf } from '../../../files/reading/files.ts';
import { isoSeconds } from '../../../platform/time.ts';
import { count, excerpt, linesOf, oneLine } from '../../../platform/words.ts';
import { sameAgent } from '../../names.ts';
import { FILES } from '../files.ts';
import { eventsNamed, payloadText } from '../formats/events.ts';
import { isSubstantial, unfilledLines } from '../formats/notes.ts';
import { escalationsOf } from '../rules/escalations.ts';
import { retroRoll } from '../rules/notes.ts';
import { lastReviewOf } from '../rules/run.ts';
import type { Role } from '../rules/tasks.ts';
import { verificationState, verificationText } from '../rules/verification.ts';
import type { Session } from '../session.ts';
import { changeTeam, type Actor, type TeamWrite } from './team-write.ts';

const LAST_BLANK = '{what the next session should change or keep}';

function whoSat(session: Session, role: Role): string {
  const tasksOf = new Map<string, string[]>();
  for (const task of session.tasks) {
    const name = task[role];
    if (name !== null) tasksOf.set(name, [...(tasksOf.get(name) ?? []), task.id]);
  }
  return [...tasksOf].map(([name, tasks]) => `${name} (${tasks.join(', ')})`).join(', ') || 'none';
}

function rotation({ drives }: Session): string[] {
  if (drives.length === 0) return ['No task was driven.'];
  const repeats = drives.flatMap(({ driver, task, isOverride }, index) =>
    sameAgent(drives[index - 1]?.driver, driver)
      ? [`${driver} drove ${task} straight after its last task${isOverride ? ', by the lead’s choice' : ''}.`]
      : [],
  );
  return [
    `Order of driving: ${drives.map(({ task, driver }) => `${task} ${driver}`).join(', ')}`,
    ...repeats,
  ];
}

function whatWorked({ tasks, advice, events, verification }: Session): string[] {
  const done = tasks.filter(({ status }) => status === 'done').length;
  const approvals = eventsNamed(events, 'approve').length;
  const taken = advice.filter(({ status }) => status === 'FIXED' || status === 'INCORPORATED');
  return [
    `${done} of ${count(tasks.length, 'task')} done${approvals > 0 ? `, ${approvals} approved by a navigator` : ''}.`,
    ...taken.map(({ id, text }) => `${id} changed the code: ${excerpt(text, 200)}`),
    ...(verification && verificationState(verification) === 'passed'
      ? [`${verificationText(verification)}.`]
      : []),
  ];
}

function whatDidNot(session: Session): string[] {
  const { tasks, events } = session;
  const failures = eventsNamed(events, 'verification').filter(
    ({ payload }) => payload.passed === false,
  ).length;
  const setbacks = [
    ...tasks.filter(({ status }) => status !== 'done').map(({ id }) => `${id} was not done.`),
    ...(failures > 0 ? [`The checks failed ${count(failures, 'time')}.`] : []),
    ...escalationsOf(session).map(({ by, task, text }) => `${by} escalated ${task}: ${excerpt(text, 200)}`),
    ...(lastReviewOf(session)?.objections ?? []).map((text) => `The pair missed: ${excerpt(text, 200)}`),
    ...eventsNamed(events, 'recovery').map((event) => `${event.agent ?? ''} ${payloadText(event, 'text')}`),
  ];
  return setbacks.length > 0 ? setbacks : ['The record shows no setback.'];
}

/** Later briefs quote these, so there are none but the agents' own. */
function recommendations(session: Session): string[] {
  return retroRoll(session)
    .flatMap(({ retro }) => oneLine(retro ?? '').split(/(?<=[.!?]) /))
    .filter((sentence) => /\b(next time|recommend|suggest|should)/i.test(sentence));
}

/** `blank` gives the lines that the lead is to fill in. */
function entryText(session: Session, heading: string, blank: (line: string) => string[]): string {
  const objections = session.advice.filter(({ type }) => type === 'OBJECTION');
  const ended = (status: string): number => objections.filter((item) => item.status === status).length;
  const sections: Record<string, string[]> = {
    Team: [
      `Driver(s): ${whoSat(session, 'driver')}`,
      `Navigator(s): ${whoSat(session, 'navigator')}`,
      `Advisor(s): ${whoSat(session, 'advisor')}`,
    ],
    'What Worked': [...whatWorked(session), ...blank('{what to do again}')],
    "What Didn't Work": [...whatDidNot(session), ...blank('{what got in the way}')],
    'Advice System': [
      `OBJECTIONs raised: ${objections.length}`,
      `OBJECTIONs fixed: ${ended('FIXED')}`,
      `OBJECTIONs rejected: ${ended('REJECTED')}`,
      `SMELLs/STEERs/FYIs: ${session.advice.length - objections.length}`,
      ...blank('Assessment: {whether advice helped the pair}'),
    ],
    Rotation: rotation(session),
    'Process Observations': [
      ...retroRoll(session)
        .map(({ agent, retro }) => retro !== null && `${agent}: ${oneLine(retro)}`)
        .filter(isPresent),
      ...blank('{your own}'),
    ],
    Recommendations: [...recommendations(session), ...blank(LAST_BLANK)],
  };
  const parts = Object.entries(sections)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => `### ${title}\n${escapeText(lines.map((line) => `- ${line}`).join('\n'))}\n`);
  return [`\n## ${escapeText(heading)}\n`, ...parts].join('\n');
}

const TITLE = '# Popcorn XP Retro\n';

function headingOf({ session, now }: TeamWrite): string {
  const titles = session.goal
    ? [session.goal.title]
    : session.tasks.map(({ title }) => title).filter(isPresent);
  return `Session: ${isoSeconds(now).slice(0, 10)} — ${session.team}${titles.length > 0 ? `: ${excerpt(titles.join('; '), 80)}` : ''}`;
}

/** What the lead has written in RETRO.md. A draft that nobody has touched is only an older copy of the facts. */
function leadsText({ files, events }: Session): string {
  const text = fileOf(files, FILES.retroFile)?.doc ?? '';
  const { from, to } = eventsNamed(events, 'retro_draft').at(-1)?.payload ?? {};
  const isUntouched = typeof from === 'number' && to === text.length && text.endsWith(`${LAST_BLANK}\n`);
  const blanks = unfilledLines(text);
  return linesOf(isUntouched ? text.slice(0, from) : text)
    .filter((line) => !blanks.includes(line))
    .join('\n')
    .replace(/\n### .*\n(?=\n#|$)/g, '');
}

/** Leaves RETRO.md with no blanks. What the lead has written there stays. */
export function completeRetro(actor: Actor): Promise<void> {
  return changeTeam(actor, {}, (write) => {
    const kept = leadsText(write.session);
    const entry = isSubstantial(kept) ? '' : entryText(write.session, headingOf(write), () => []);
    write.batch.replace(write.path('RETRO.md'), `${kept.trim() === '' ? TITLE : kept}${entry}`);
  });
}

/** Appends the lead's entry to RETRO.md, filled in from the files, unless that very draft is there already. */
export function draftRetro(actor: Actor): Promise<{ path: string; isNew: boolean }> {
  return changeTeam(actor, { evenIfClosed: true }, (write) => {
    const { session } = write;
    const path = write.path('RETRO.md');
    const text = entryText(session, headingOf(write), (line) => [line]);
    const old = fileOf(session.files, FILES.retroFile)?.doc ?? '';
    if (old.replaceAll('\r', '').includes(text)) return { path, isNew: false };
    const added = old.trim() === '' ? `${TITLE}${text}` : text;
    write.batch.append(path, added);
    write.event('retro_draft', { from: old.length, to: old.length + added.length });
    return { path, isNew: true };
  });
}
