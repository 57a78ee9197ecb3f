import { type Fault, fieldTitle, SkillogConnectionError, SkillogError } from '#client';
import { formatTime } from './text.js';

// The server words its refusals for callers of the API and the CLI. This file rewords them for the console.

/** What the console's forms call the fields that are not a skill's. */
const FORM_TITLES: Partial<Record<string, string>> = {
  userId: 'user id',
  ws: 'workspace id',
  url: 'address',
  q: 'search',
  asOf: 'time',
  expiresAt: 'expiry',
  guests: 'guests’ workspaces',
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
  [/the journal would keep; remove it, or override this with allowSecrets .*/, 'the history would keep; remove it'],
  [/--webhook-hosts/, 'the server’s allowed hosts'],
  [/--llm-url/, 'the LLM server’s address'],
  [/--recognizer-url/, 'a recognizer’s address'],
  [/--org-capacity/, 'the org’s capacity'],
  [/--oidc-issuer/, 'the server’s settings'],
  [/--max-stale/, 'the server'],
  [/--call-log/, 'call log'],
];

const SKILL_FIELDS = /(?<![\w{/"])(?:inputSchema|defaultParams|frontMatter|workspaceId|syncSource)\b/g;
const UTC_TIME = /\b\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3])(:[0-5]\d){2}\.\d{3}Z/g;

/** Rewords a text from the server, such as a warning, so that it names no command, flag, header or API field. */
export const inConsoleWords = (text: string): string =>
  REWORDINGS.reduce((said, [pattern, words]) => said.replace(pattern, words), text)
    .replace(SKILL_FIELDS, fieldTitle)
    .replace(UTC_TIME, formatTime);

/** Names a fault's place: `inputSchema.properties.tone.type` is "Parameter tone, type", and `patterns[0]` "Pattern 1". */
function placeOf(path: string): string {
  const [field = ''] = path.split(/[.[]/);
  const title = FORM_TITLES[field] ?? fieldTitle(field);
  const place = (title + path.slice(field.length))
    .replace(/^parameters\.properties\./, 'parameter ')
    .replace(/^defaults\./, 'default of ')
    .replace(/^(pattern\[\d+\])\.pattern$/, '$1')
    .replace(/\[(\d+)\]/g, (_, index) => ` ${Number(index) + 1}`)
    .replace(/\.(?![^[]*"\])/g, ', ');
  return place.charAt(0).toUpperCase() + place.slice(1);
}

function sentenceOf(place: string, { message, line }: Fault): string {
  const where = [place, line !== undefined && `line ${line}`].filter(Boolean).join(', ');
  return (where && `${where}: `) + inConsoleWords(message);
}

export function describeFault(fault: Fault): string {
  const title = FORM_TITLES[fault.path];
  if (title && fault.message.startsWith('must ')) return `The ${title} ${inConsoleWords(fault.message)}.`;
  return sentenceOf(placeOf(fault.path), fault);
}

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
