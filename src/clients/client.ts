import { CLIENTS, type Client } from '../protocols/identity/client-names.ts';

export { CLIENTS, type Client };

/** What each client's makers call it. */
export const CLIENT_TITLES: Record<Client, string> = { claude: 'Claude Code', codex: 'Codex' };
