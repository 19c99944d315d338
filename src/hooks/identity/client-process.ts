import { ADAPTERS, type Client } from '../../clients/adapters.ts';
import { memo } from '../../platform/memo.ts';
import { ancestors, commandLineOf } from '../../platform/process-table.ts';
import { nameOfProcess } from '../../platform/processes.ts';

/** The client that ran this hook. */
export interface ClientProcess {
  /** Null when the system does not say. */
  readonly name: string | null;
  readonly commandLine: string;
  readonly isHeadless: boolean;
  readonly isShared: boolean;
}

/** A client runs a hook through a shell, which ends with the hook. */
const HOOKS_SHELL = /^\S*\b(ba|da|z|k|fi)?sh .*\bhook\b/;

function nearestClient(): { name: string | null; commandLine: string } {
  for (const info of ancestors()) {
    const commandLine = commandLineOf(info.pid);
    if (!HOOKS_SHELL.test(commandLine)) return { name: nameOfProcess(info), commandLine };
  }
  return { name: null, commandLine: '' };
}

export const clientProcess = memo((client: Client): ClientProcess => {
  const { name, commandLine } = nearestClient();
  const reader = ADAPTERS[client].process;
  return {
    name,
    commandLine,
    isHeadless: reader.isHeadless(commandLine),
    isShared: reader.isShared?.(commandLine) ?? false,
  };
});

/** Whether this hook runs somewhere below the named process. */
export function runsBelow(name: string): boolean {
  return [...ancestors()].some((info) => nameOfProcess(info) === name);
}

/** The tmux pane that the client's variables name. */
export function ownPane(): { id: string; socket: string } | null {
  const { TMUX: server = '', TMUX_PANE: id = '' } = process.env;
  return /^%\d+$/.test(id) ? { id, socket: server.replace(/,\d+,\d+$/, '') } : null;
}
