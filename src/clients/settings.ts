import { claudeSettings } from './claude/settings.ts';
import type { Client } from './client.ts';
import { codexSettings } from './codex/settings.ts';
import type { ClientSettings } from './settings-entries.ts';

export const SETTINGS: Record<Client, ClientSettings> = { claude: claudeSettings, codex: codexSettings };
