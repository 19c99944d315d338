import { claudeEvents } from './claude/events.ts';
import type { Client } from './client.ts';
import { codexEvents } from './codex/events.ts';
import type { EventReader } from './hook-event.ts';

export const EVENT_READERS: Record<Client, EventReader> = { claude: claudeEvents, codex: codexEvents };
