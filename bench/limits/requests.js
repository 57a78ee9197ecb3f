// Requests for an org's admin in the workspace `general`, as `[method, path, body]`. None is sent here.
export const KIB = 1024;
export const MIB = 1024 * KIB;

let slugs = 0;

export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const filled = (unit, length) => unit.repeat(Math.ceil(length / unit.length));
export const prose = (length) => filled('Please look at the report, and say what it leaves out. ', length);
export const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`);
export const schemaOf = (x) => ({ type: 'object', properties: { x } });

export const draft = (fields) => ({ description: '', template: '{{x}}', inputSchema: schemaOf({}), ...fields });
export const create = (fields) => ['POST', '/api/skills', { slug: `s${slugs++}`, ...draft(fields) }];
export const preview = (fields, x) => ['POST', '/api/preview', { skill: draft(fields), params: { x } }];
export const invoke = (message) => ['POST', '/api/workspaces/general/invoke', { message }];
export const policy = (fields) => ['PUT', '/api/dlp/policy', fields];
export const said = (content) => ({ role: 'user', content });
export const chat = (messages, fields) => [
  'POST',
  '/api/workspaces/general/v1/chat/completions',
  { messages, ...fields },
];
