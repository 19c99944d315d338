import { readFileSync, writeFileSync } from 'node:fs';
import { INBOXES } from '../protocols/messages/messages.ts';
import { agentName } from '../protocols/names.ts';
import { FILES } from '../protocols/pairing/files.ts';
import { payloadText } from '../protocols/pairing/formats/events.ts';
import type { TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import { wrapperFault, wrapperText } from '../protocols/pairing/operations/wrapper.ts';
import { isFinished, NO_SEATS, seatsFromEvents } from '../protocols/pairing/rules/tasks.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { boardTaskId } from '../protocols/pairing/task-id.ts';
import { PRESENCE } from '../protocols/presence/presence.ts';
import { REGISTRY } from '../protocols/holds/registry.ts';
import { attempt } from '../platform/errors.ts';
import { findLine, overwriteLine } from '../files/in-place.ts';
import { exists, readBytes } from '../files/read.ts';
import { filesOf } from '../files/reading/files.ts';
import type { FileKind } from '../files/reading/kind.ts';
import { jsonText } from '../platform/validate.ts';
import type { Finding } from './finding.ts';

function rebuildState(write: TeamWrite, agent: string): void {
  const last = write.session.events.findLast((event) => event.name === 'state' && event.agent === agent);
  const said = (field: string): string => (last ? payloadText(last, field) : '');
  const { role = null, task = null } = write.session.teammate(agent) ?? {};
  const phase = task !== null && last?.task !== task ? 'claimed' : said('phase') || 'bench';
  write.setState(agent, {
    role: role ?? said('role'),
    phase,
    task_id: task ?? said('task'),
    next_action: said('next_action'),
  });
}

function rebuildMeta(write: TeamWrite, task: string): void {
  const events = write.session.events.filter((event) => event.task === boardTaskId(task));
  const known = write.session.task(boardTaskId(task));
  const ending = events.findLast(({ name }) => name === 'task_complete' || name === 'task_abandon');
  const byEvents = ending && (ending.name === 'task_complete' ? 'done' : 'abandoned');
  const ended = byEvents ?? (isFinished(known?.status) ? known?.status : null);
  const wasClaimed = events.some(({ name }) => name === 'task_claim');
  const seats = wasClaimed ? seatsFromEvents(events) : (known ?? NO_SEATS);
  const { driver, navigator, advisor } = ended ? NO_SEATS : seats;
  const title = events.map((event) => payloadText(event, 'title')).findLast(Boolean);
  const status = ended ?? ((driver ?? navigator ?? advisor) ? 'in_progress' : 'open');
  write.setMeta(task, {
    status,
    driver: driver ?? '',
    navigator: navigator ?? '',
    advisor: advisor ?? '',
    revision: events.length,
    ...(title && { title }),
  });
}

/** Rewrites some lines of a file that others may be appending to. */
function editLines(
  write: TeamWrite,
  path: string,
  lines: readonly number[],
  edit: (text: string) => string,
): void {
  write.batch.step(path, (target, undos) => {
    const bytes = readBytes(write.batch.root, path) ?? Buffer.alloc(0);
    for (const found of lines.map((line) => findLine(bytes, line))) {
      undos.push(overwriteLine(target, found, edit(found.text)));
    }
    return () => undefined;
  });
}

export function tornJson(session: Session): Finding[] {
  const { files } = session;
  const torn = (
    kind: FileKind,
    cure: string,
    repair: (write: TeamWrite, key: string, path: string, lines: number[]) => void,
  ): Finding[] =>
    filesOf(files, kind).flatMap(({ path, key, doc }) => {
      const problems = doc === null ? [] : (kind.format.problems?.(doc) ?? []);
      const [first] = problems;
      const lines = problems.map(({ line }) => line ?? 1);
      return first
        ? [
            {
              fault: `${path}:${first.line ?? 1}: ${first.message}`,
              explains: { file: path },
              cure,
              replaces: [path],
              repair: (write) => repair(write, key, path, lines),
            },
          ]
        : [];
    });
  const markers = [FILES.compactPending, FILES.compactStop, FILES.closed].flatMap((kind) =>
    filesOf(files, kind),
  );
  return [
    ...torn(FILES.metas, 'rebuild it from events.jsonl and LOG.md', rebuildMeta),
    ...torn(FILES.states, 'rebuild it from the seats and events.jsonl', (write, key) =>
      rebuildState(write, agentName(key)),
    ),
    ...torn(PRESENCE, 'remove it', (write, _, path) => write.batch.remove(path)),
    ...[FILES.events, INBOXES, REGISTRY].flatMap((kind) =>
      torn(kind, 'blank the unreadable lines', (write, _, path, lines) =>
        editLines(write, path, lines, () => ''),
      ),
    ),
    ...markers
      .filter(({ doc }) => doc !== null && attempt(() => JSON.parse(doc) as unknown) === undefined)
      .map(({ path, key }): Finding => ({
        fault: `${path} is not valid JSON`,
        cure: 'write it anew',
        replaces: [path],
        repair: ({ batch }) => batch.replace(path, jsonText(key ? { agent: key } : {})),
      })),
  ];
}

/** Blanks, in place, each run of NULs and each line that one has cut short. */
function blankZeroes({ batch }: TeamWrite, path: string): void {
  batch.step(path, (target, undos) => {
    const before = readFileSync(target);
    const lines = before
      .toString('latin1')
      .replace(/\0+/g, (run) => `${' '.repeat(run.length - 1)}\n`)
      .split('\n')
      .map((line) =>
        attempt(() => JSON.parse(line) as unknown) === undefined ? ' '.repeat(line.length) : line,
      );
    undos.push(() => writeFileSync(target, before, { flag: 'r+' }));
    writeFileSync(target, lines.join('\n'), { flag: 'r+', encoding: 'latin1' });
    return () => undefined;
  });
}

/** A crash can leave NULs where a file's last write should be. */
export function zeroedFiles(root: string, { files }: Session): Finding[] {
  const zeroed = (
    kind: FileKind,
    cure: string,
    repair: (write: TeamWrite, key: string, path: string) => void,
  ): Finding[] =>
    filesOf(files, kind)
      .filter(({ path, fault }) => {
        const bytes = fault === null ? undefined : attempt(() => readBytes(root, path));
        // Single NULs between letters are UTF-16 with no BOM, which has lost nothing and must be saved again.
        return bytes?.includes(Buffer.alloc(3));
      })
      .map(({ path, key }) => ({
        fault: `${path} holds NUL bytes, as a crash leaves them`,
        explains: { file: path },
        cure,
        replaces: [path],
        repair: (write) => repair(write, key, path),
      }));
  return [
    ...zeroed(FILES.metas, 'rebuild it from events.jsonl and LOG.md', rebuildMeta),
    ...zeroed(FILES.states, 'rebuild it from the seats and events.jsonl', (write, key) =>
      rebuildState(write, agentName(key)),
    ),
    ...zeroed(PRESENCE, 'remove it', (write, _, path) => write.batch.remove(path)),
    ...[FILES.events, INBOXES, REGISTRY].flatMap((kind) =>
      zeroed(kind, 'blank the unreadable lines', (write, _, path) => blankZeroes(write, path)),
    ),
  ];
}

/** The reference script takes any heading for a resolution, refuses a second one, and so can never clear such an objection. */
export function wedgedAdvice(session: Session): Finding[] {
  const { badOutcomes } = session.ledger;
  const path = `${session.folder}/ADVICE.md`;
  const lines = badOutcomes.map(({ line }) => line);
  return badOutcomes.map(({ id, line }) => ({
    fault: `${path}:${line}: ${id} is wedged by a heading with no known outcome`,
    explains: { file: path, line },
    cure: `turn that heading into a quotation. ${id} stays open until you run: ${session.command} resolve ${id} OUTCOME`,
    replaces: [path],
    repair: (write) =>
      editLines(write, path, lines, (text) => text.replace(/^\s*#+|^./, (marks) => '>'.repeat(marks.length))),
  }));
}

export function brokenWrapper(root: string, { folder, team }: Session): Finding[] {
  const path = `${folder}/session`;
  const fault = wrapperFault(root, path);
  if (fault === null) return [];
  const isMissing = !exists(root, path);
  return [
    {
      fault: `${path} ${fault}`,
      cure: 'write the wrapper',
      replaces: isMissing ? [] : [path],
      isHarmless: isMissing,
      repair: ({ batch }) => batch.replace(path, wrapperText(team), 0o755),
    },
  ];
}
