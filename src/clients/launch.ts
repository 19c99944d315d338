import { claudeLaunch } from './claude/launch.ts';
import type { Client } from './client.ts';
import { codexLaunch } from './codex/launch.ts';
import type { ClientLaunch } from './launch-options.ts';

export const LAUNCH: Record<Client, ClientLaunch> = { claude: claudeLaunch, codex: codexLaunch };
