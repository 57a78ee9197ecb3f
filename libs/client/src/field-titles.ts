const TITLES: Partial<Record<string, string>> = {
  inputSchema: 'parameters',
  defaultParams: 'defaults',
  frontMatter: 'front matter',
  workspaceId: 'workspace',
  deprecated: 'deprecation',
  syncSource: 'sync source',
};

/** What a field of a skill is called in text for people. */
export const fieldTitle = (field: string): string => TITLES[field] ?? field;
