const SHARED = '.agents/skills';

/** Where each agent looks for skills, both in a project and in the user's home folder. */
export const AGENT_DIRS = {
  'claude-code': '.claude/skills',
  codex: SHARED,
  cursor: SHARED,
  copilot: SHARED,
  gemini: SHARED,
} as const;

export type Agent = keyof typeof AGENT_DIRS;

export const AGENTS = Object.keys(AGENT_DIRS) as Agent[];

/** The other names that people and other installers use. */
const ALIASES: Record<string, Agent> = { claude: 'claude-code', 'github-copilot': 'copilot', 'gemini-cli': 'gemini' };

export function agentNamed(typed: string): Agent | undefined {
  const name = typed.trim().toLowerCase();
  return AGENTS.find((agent) => agent === name || agent === ALIASES[name]);
}

export const dirsOf = (agents: Agent[]): string[] => [...new Set(agents.map((agent) => AGENT_DIRS[agent]))].sort();
