import { type Fault, fieldTitle, SkillogConnectionError, SkillogError } from '#client';

// The server words its refusals for callers of the API and the CLI. This file rewords them for the console.

/** What the console's forms call the fields that are not a skill's. */
const FORM_TITLES: Partial<Record<string, string>> = {
  userId: 'user id',
  ws: 'workspace id',
  url: 'address',
  q: 'search',
  asOf: 'time',
  expiresAt: 'expiry',
  guests: 'workspaces open to guests',
  sealed: 'sealed originals',
  regions: 'phone regions',
  restoreInUrls: 'restore inside URLs',
  patterns: 'pattern',
  terms: 'term list',
};

/** Each is applied in turn, so a particular rewording comes before the general one. */
const REWORDINGS: [RegExp, string][] = [
  [/ See [^.:]+: skillog .*$/, ''],
  [/ \(skillog [^)]*\)/g, ''],
  [/: skillog [a-z].*$/, '.'],
  [/Send the request again with the same Idempotency-Key, or read to see/, 'Look whether it was, before you repeat it'],
  [/; read the list again/, ''],
  [/Read it again, then redo your change/, 'Nothing was changed. Look at it again first'],
  [/ \(max_skills\)| \(Skillog-Min-Seq\)/, ''],
  [/ or raise budgetTokens/, ''],
  [/--webhook-hosts/, 'the server’s allowed hosts'],
  [/--llm-url/, 'the LLM server’s address'],
  [/--recognizer-url/, 'a recognizer’s address'],
  [/--org-capacity/, 'the org’s capacity'],
  [/--oidc-issuer/, 'the server’s settings'],
  [/--max-stale/, 'the server'],
  [/--call-log/, 'call log'],
];

const SKILL_FIELDS = /(?<![\w{/"])(?:inputSchema|defaultParams|frontMatter|workspaceId|syncSource)\b/g;

/** Rewords a text from the server, such as a warning, so that it names no command, flag, header or API field. */
export const inConsoleWords = (text: string): string =>
  REWORDINGS.reduce((said, [pattern, words]) => said.replace(pattern, words), text).replace(SKILL_FIELDS, fieldTitle);

/** Names a fault's place: `inputSchema.properties.tone.type` is "Parameter tone, type", and `patterns.0` "Pattern 1". */
function placeOf(path: string): string {
  const [field = '', ...rest] = path
    .replace(/^inputSchema\.properties\./, 'parameter ')
    .replace(/^defaultParams\./, 'default of ')
    .split('.');
  const title = FORM_TITLES[field] ?? fieldTitle(field);
  const steps = rest.map((step) => (/^\d+$/.test(step) ? ` ${Number(step) + 1}` : `, ${step}`));
  return title.charAt(0).toUpperCase() + title.slice(1) + steps.join('');
}

function sentenceOf(place: string, { message, line }: Fault): string {
  const where = [place, line !== undefined && `line ${line}`].filter(Boolean).join(', ');
  return (where && `${where}: `) + inConsoleWords(message);
}

export const describeFault = (fault: Fault): string => sentenceOf(placeOf(fault.path), fault);

/** What to tell the user of an error: one text, or one for each fault of a refused request. */
export function messagesOf(error: Error): string[] {
  if (error instanceof SkillogConnectionError && error.code !== 'unexpected_answer') {
    const doubt = error.pendingKey === undefined ? '' : ' The change may have been made all the same.';
    return [`The server ${error.code === 'unreachable' ? 'cannot be reached' : 'did not answer'}.${doubt}`];
  }
  const faults = error instanceof SkillogError ? (error.problem.errors ?? []) : [];
  if (faults.length === 0) return [inConsoleWords(error.message)];
  // The paths of these faults are the names that an author gave to parameters.
  const areNames = error instanceof SkillogError && error.code === 'invalid_params';
  return faults.map((fault) => (areNames ? sentenceOf(fault.path, fault) : describeFault(fault)));
}

export const messageOf = (error: Error): string => messagesOf(error).join('; ');
