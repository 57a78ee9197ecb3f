// Many commands take a password in a place that no word names, as in `curl -u mia:…` and `mysql -p…`.
import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { isStandIn } from './secret-values.js';
import { valueAt } from './written-values.js';

const { raw } = String;

/** White space between arguments, with the mark by which a shell, cmd or PowerShell continues a line. */
const GAP = raw`(?:[ \t]|[\\^\x60] ?\r?\n){1,32}`;
const USER = raw`["']?[^\s:%"']{0,64}`;
/** A key that stands where the user does, before an empty password: `-u KEY:`. */
const KEY_AS_USER = raw`["']?(?=[\w+/=.-]{20,256}:[Xx]?(?:["'\s]|$))`;

/** Each row has commands, and what stands before a password in their arguments. A new row needs its `LOGIN_MARKS`. */
const PASSWORD_PLACES = [
  ['curl', raw`(?:-[sSkvLfiI]{0,5}[uU]|--user|--proxy-user)(?:=|${GAP})?(?:${KEY_AS_USER}|${USER}:)`],
  ['http https', raw`(?:-a|--auth)${GAP}${USER}:`],
  ['mysql mysqladmin mysqldump mysqlimport mariadb', '-p'],
  ['login mongo mongosh mongodump mongorestore mongoexport mongoimport', `-p${GAP}`],
  ['sshpass', `(?<=sshpass )-p(?:${GAP})?`],
  ['redis-cli', `-a${GAP}`],
  ['sqlcmd mosquitto_pub mosquitto_sub zip unzip', `-P${GAP}`],
  ['ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami', `-w${GAP}`],
  ['smbclient', `-U(?:${GAP})?${USER}%`],
  ['htpasswd', raw`-[A-Za-z]{0,3}b[A-Za-z]{0,3} (?:[^\s-]\S{0,128} ){1,2}(?=[^\s|>])`],
  ['sqlplus', raw`\w{1,32}/`],
  ['ConvertTo-SecureString', `(?<=String )(?=["'])`],
] as const;

const PLACE_BY_COMMAND = new Map(
  PASSWORD_PLACES.flatMap(([commands, source]) => {
    const place = new RegExp(raw`(?<=\s)${source}(?=\S)`, 'g');
    return commands.split(' ').map((command) => [command, place] as const);
  }),
);
const COMMAND = new RegExp(raw`\b(${[...PLACE_BY_COMMAND.keys()].join('|')})(?:\.exe)?(?=[ \t])`, 'g');
/** Arguments go on over continued lines and inside quotes, up to the line's end or the next command of a pipeline. */
const ARGUMENTS = /(?:[\\^`] ?\r?\n| '[^']{0,2048}'|(?! \| | && |; )[^\n]){0,2048}/y;
const MIN_PASSWORD = 3;

/** The passwords among the arguments of well-known commands. */
export function commandPasswordsIn(text: string): Span[] {
  const spans: Span[] = [];
  /** Each command's arguments are read once, which keeps a row of its names linear. */
  const readTo = new Map<RegExp, number>();
  for (let command = matchAt(COMMAND, text, 0); command; command = COMMAND.exec(text)) {
    const place = PLACE_BY_COMMAND.get(command[1] ?? '');
    if (place === undefined || command.index < (readTo.get(place) ?? 0)) continue;
    const line = command[0] + (matchAt(ARGUMENTS, text, COMMAND.lastIndex)?.[0] ?? '');
    readTo.set(place, command.index + line.length);
    while (place.test(line)) {
      const value = valueAt(text, command.index + place.lastIndex);
      if (value && value.text.length >= MIN_PASSWORD && !isStandIn(value.text)) {
        spans.push({ start: value.start, end: value.end });
      }
      place.lastIndex = Math.max(place.lastIndex + 1, (value?.end ?? 0) - command.index);
    }
  }
  return spans;
}
