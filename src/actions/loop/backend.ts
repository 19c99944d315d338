import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';
import * as z from 'zod/mini';
import { EXECUTORS } from '../../clients/executor.ts';
import { loadConfig, readUserJson } from '../../platform/config.ts';
import { Failure, Refusal } from '../../platform/errors.ts';
import { isOneOf } from '../../platform/lists.ts';
import { packagePath } from '../../platform/package.ts';
import { excerpt, listed } from '../../platform/words.ts';
import { BACKENDS, type BackendName } from '../../protocols/loop/record.ts';

const PROJECT_TABLES = ['cheapest_models.json', 'plugins/agent-loops/references/cheapest_models.json'];

function isRunnable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The backends whose program is on the PATH. Those that were tried against the real client come first. */
export function installedBackends(): BackendName[] {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return BACKENDS.filter((backend) => {
    const { program } = EXECUTORS[backend];
    return program !== null && folders.some((folder) => isRunnable(join(folder, program)));
  });
}

function detectBackend(): BackendName {
  const [found] = installedBackends();
  if (found) return found;
  const programs = BACKENDS.flatMap((backend) => EXECUTORS[backend].program ?? []);
  throw new Failure(
    `No backend was found: ${listed(programs)} are not on the PATH. Install one, or give --backend or --run.`,
  );
}

export function chooseBackend(given: string | undefined, run: string | undefined): BackendName {
  if (given === undefined) return run === undefined ? detectBackend() : 'command';
  if (!isOneOf(BACKENDS, given)) {
    throw new Refusal(`There is no backend named ${excerpt(given, 40)}. Choose ${listed(BACKENDS, 'or')}.`);
  }
  if (given === 'command' && run === undefined) throw new Failure('The backend command needs --run CMD.');
  if (given !== 'command' && run !== undefined) {
    throw new Refusal(`--run is for the backend command. Leave out --run, or --backend ${given}.`);
  }
  return given;
}

function modelInTable(path: string, backend: BackendName): string | undefined {
  // Only this backend's entry has to be sound.
  const schema = z.object({ [backend]: z.optional(z.object({ model: z.string() })) });
  return readUserJson(path, schema)?.[backend]?.model;
}

/** The name becomes a client's argument and may come from a file that agents write, so it cannot be an option. */
export function checkModel(model: string): string {
  if (/^[^\s-][^\x00-\x1f]{0,199}$/.test(model)) return model;
  throw new Refusal(`${JSON.stringify(excerpt(model, 80))} is not a model's name. Give one with --model.`);
}

export function chooseModel(root: string, backend: BackendName, given: string | undefined): string | null {
  if (given !== undefined) return checkModel(given);
  if (backend === 'command') return null;
  const model =
    PROJECT_TABLES.reduce<string | undefined>(
      (found, table) => found ?? modelInTable(join(root, table), backend),
      undefined,
    ) ??
    loadConfig().loop.models[backend] ??
    modelInTable(packagePath('data', 'cheapest_models.json'), backend);
  if (model === undefined) throw new Failure(`No model is known for ${backend}. Give one with --model.`);
  return checkModel(model);
}
