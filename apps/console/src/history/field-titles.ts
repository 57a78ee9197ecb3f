const TITLES: Partial<Record<string, string>> = {
  inputSchema: 'parameters',
  defaultParams: 'defaults',
  frontMatter: 'front matter',
  workspaceId: 'workspace',
  deprecated: 'deprecation',
};

/** What the console calls a field of a skill. */
export const titleOf = (field: string): string => TITLES[field] ?? field;
