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

/**
 * Each is applied in turn. A message can quote a user's names and values, so a pattern includes the
 * server's words around what it replaces, or the end of the message.
 */
const REWORDINGS: [RegExp, string][] = [
  [/ See [^.:]+: skillog( [\w-]+)+$/, ''],
  [/: skillog( [\w-]+)+$/, '.'],
  [/(?<=of yours) \(skillog delete SLUG\)/, ''],
  [/Send the request again with the same Idempotency-Key, or read to see/, 'Look whether it was, before you repeat it'],
  [/; read the list again\.$/, '.'],
  [/Read it again, then redo your change/, 'Nothing was changed. Look at it again first'],
  [/(?<=\d skills) \(max_skills\)|(?<=event \d+) \(Skillog-Min-Seq\)/, ''],
  [/ or raise budgetTokens/, ''],
  [/is not in inputSchema\.properties; declare it there/g, 'is not a parameter; declare it'],
  [/journal would keep; remove it, or override this with allowSecrets \S+\)/g, 'history would keep; remove it'],
  [/(?<=(lists|is not) in )--webhook-hosts/, 'the server’s allowed hosts'],
  [/(?<=operator to \w+ )--llm-url/, 'the LLM server’s address'],
  [/(?<=operator to set )--recognizer-url/, 'a recognizer’s address'],
  [/(?<=operator to raise )--org-capacity/, 'the org’s capacity'],
  [/(?<=operator named in )--oidc-issuer/, 'the server’s settings'],
  [/(?<=older than )--max-stale/, 'the server'],
  [/(?<=cannot write its )--call-log/, 'call log'],
];

/** Where several faults are one text, as in "defaultParams.tone: is long; frontMatter: is long". */
const FAULT_PATH = /(?<=^|; )(?:inputSchema|defaultParams|frontMatter)\b[^\s:,]*(?=[:,] )/g;
const EXPIRY_TIME = /(?<=key expired at |must be no later than )\d{4}-\d\d-\d\dT\S+Z/;

/** Rewords a text from the server, such as a warning, so that it names no command, flag, header or API field. */
export const inConsoleWords = (text: string): string =>
  REWORDINGS.reduce((said, [pattern, words]) => said.replace(pattern, words), text)
    .replace(FAULT_PATH, placeOf)
    .replace(EXPIRY_TIME, (time) => (Date.parse(time) ? formatTime(time) : time));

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
