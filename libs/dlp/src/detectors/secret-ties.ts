// Finds the syntax between the name of a secret and its value, in configuration, code, markup, commands and prose.
import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';

/**
 * How a name is tied to its value, from firm to loose:
 * - `set`: in a syntax where a value without quotes is never code, such as an env file, XML or a command's flag
 * - `assigned`: by a sign, in code or configuration
 * - `said`: by a verb
 * - `adjacent`: only by standing near it
 */
export type Tie = 'set' | 'assigned' | 'said' | 'adjacent';

const { raw } = String;
const either = (...patterns: string[]) => `(?:${patterns.join('|')})`;

const QUOTE = raw`(?:\\{0,3}["'\x60]|&quot;)`;
const BLANKS = raw`[ \t]{0,32}`;
/** White space over lines, with a shell's backslash. */
const GAP = raw`(?:\s|\\(?=\r?\n)){0,64}`;
/** The start of a string, with a prefix such as Python's `b` or C#'s `@`. */
const STRING = raw`(?:[bru@LNE](?=(?:"[^"]{1,256}"|'[^']{1,256}')(?![^\s,;)\]}])))?(?=${QUOTE})`;
const WHOLE_STRING = raw`(?=${QUOTE}[^\s"']{1,512}${QUOTE}(?:$|[.,;)\]}\s]))`;
/** What closes a name that is quoted, bold or an index: `env["TOKEN"]`. */
const NAME_END = raw`(?:&quot;|\\{0,3}["'\]}*\x60]{0,3})`;
const SIGN = either(
  `[!=]==?(?=[ "'])`,
  ':{1,2}=',
  raw`(?:\?\??|\|\||\+)=`,
  `=>(?=[ "'])`,
  '(?:<-|->|→)(?= )',
  `(?<=" )to(?= ")`, // a pair in Kotlin
  '=|:(?!:)',
);

/** What a declaration puts between a name and its sign. */
const TYPE = either(
  raw`[?!]? ?: ?(?:&(?:'[a-z]{1,8} )?)?[A-Za-z][a-z]{2}[\w.<>[\]?!| ]{0,40}?`, // `token: String?`
  raw` {1,16}(?:[Aa]s |CONSTANT )?[*[\]]{0,2}\w[\w.]{0,24}(?:\(\d{1,4}\))?`, // `token string`, `token As String`
  raw`\[\w{0,16}\]`, // `token[]`
  raw` \{ get;[a-z; ]{0,16}\}`,
);
/** What code puts around a string: `String::from("…")`, `[]byte("…")`, `env("TOKEN", "…")`, `env.TOKEN || "…"`. */
const WRAPPER = either(
  raw`(?:new )?[\w.:[\]!]{1,40}\((?:${QUOTE}[\w.-]{1,64}${QUOTE}, ?)?(?:default=)?`,
  raw`[\w.[\]()"']{1,64} (?:\|\||\?\?|\?:|or) `,
  raw`[[({]`,
);
const TAG_END = raw`["']?(?:\s{1,32}[\w:-]{1,32}=["'][^"'<>]{0,256}["']){0,4}>`;
const OTHER_FIELD = `"?(?:id|type|description|sensitive)"?`;
/** A field that holds the value, after one that holds the name: `key="token" value="…"`, `<key>token</key><string>`. */
const VALUE_FIELD = either(
  raw`${QUOTE}?(?:,|:? ?\{|:(?=\r?\n))?${GAP}(?:${OTHER_FIELD} {0,16}[=:][^\n]{1,80}?\s{1,32}){0,3}` +
    raw`${QUOTE}?(?:(?:android:|Parameter)?[Vv]alue|default|content)${QUOTE}? {0,16}[=:] ?`,
  raw`(?:</\w{1,16}>|${TAG_END})${GAP}<(?:value|string)>${GAP}`,
);

/** What a sentence puts between a name and its verb: `(staging)`, `I use`, `for the guest network`. */
const REMARK = either(
  raw` \([\w .-]{1,32}\)`,
  ' (?:I|we) (?:use|used|got|have|set)',
  raw` (?:for|of|on|to|del|della|di|per|für|de|du)(?: [\w@.'-]{1,40}){1,4}?`,
);
const VERB = either(
  ...['is', 'was', '(?:(?:is|was|has been) )?(?:set|reset|changed) to', 'should be', 'will be'],
  raw`to(?<=(?:chang|set|updat)\w{0,3} [\w ]{0,48})`,
  ...['è', 'ist', 'lautet', 'est', 'es', 'é'],
);
const CJK_VERB = '[已被]?(?:[修更]?改|重置|设置?)?[是为為成は는]:? ?';

/** A function that takes a name and then its value or default. */
const SETTER = either(
  ...['[Ss]et', '[Pp]ut', '[Aa]dd', '[Dd]efine', '[Ee]nv', '[Ww]ith', '[Hh]eader', '[Pp]roperty'],
  ...['insert', 'append', raw`environ\.get`, raw`Map\.of`],
);
const DIRECTIVE = raw`\b(?:ENV|ARG|define|[Ss]et[Ee]nv|setx|set(?: -\w{1,3})?) {1,8}`;
/** A string, or a word with a digit or a mark that is not the next name. */
const LONE_VALUE = raw`(?:"[^\s"]{1,512}"[,;)}]{0,3}|\S{0,127}[\d!]\S{0,127}(?<!:))`;
/** The name of the secret, in a look-behind. */
const NAME = raw`[\w.-]{1,64}`;

/** Each pattern runs from the end of a name to the start of its value. The first that matches decides. */
const TIES = (
  [
    // <token>…</token>
    ['set', raw`${TAG_END}${GAP}(?:<!\[CDATA\[)?(?!\s|<[\w:-]{1,32}[ />]|</)(?=[^\n]{1,512}?\s{0,64}</)`],
    ['assigned', VALUE_FIELD],
    // ${TOKEN:-…}
    ['set', raw`(?<=\$\{${NAME}):[-=]?(?!\?)`],
    // TOKEN=…, --token=…, ?token=…
    ['set', raw`(?<=[A-Z]{2}\d{0,2}|(?:--|-D|[?&])${NAME})=(?![ \t]|${QUOTE})`],
    // --token …
    ['said', raw`(?<=(?:^|\s)--?[A-Za-z]${NAME}) (?![=:] )${GAP}`],
    // Among the fields of a log line or the words of a command: user=mia token=… level=info
    ['set', raw`(?<=(?:^|\s)${NAME})=(?=[\w-]{1,64} [\w-])`],
    // var token string = "…"
    ['assigned', raw`${TYPE}${BLANKS}:?=${GAP}${STRING}`],
    // token = String::from("…")
    ['adjacent', raw`(?:${TYPE}|${NAME_END})${BLANKS}${SIGN} ?${WRAPPER}${GAP}${STRING}${WHOLE_STRING}`],
    // A default: env.TOKEN || "…", getenv("TOKEN") or "…"
    ['assigned', raw`${NAME_END}\)? (?:\|\||\?\?|\?:|or) ${STRING}`],
    // A YAML block, a continued line, or a line that holds only the value.
    ['set', raw`: [|>][-+]?\r?\n {1,32}`],
    ['assigned', raw`${NAME_END} ?[=:] ?\\?\r?\n${BLANKS}(?=${LONE_VALUE}(?:$|[\r\n]))`],
    // A YAML anchor: token: &name …
    ['assigned', raw`: &[a-z_-]{1,32} (?=\S)`],
    // token = …, "token": "…", **Token:** …
    ['assigned', raw`${NAME_END}${BLANKS}${SIGN}(?:\*\* )?${BLANKS}(?:${STRING})?`],
    // setenv("TOKEN", "…"), setToken("…"), .password("…")
    ['assigned', raw`(?<=${SETTER}\w{0,24}\( ?[:"'\x60]?${NAME})${QUOTE}? ?,${GAP}${STRING}`],
    ['assigned', raw`(?<=(?:\bset|\bwith)${NAME}|\.[a-z]{1,12})\(${GAP}${STRING}`],
    // ENV TOKEN …, requirepass …, PASSWORD '…'
    ['set', raw`(?<=${DIRECTIVE}\w{0,48}(?:[A-Z]{2}|_\w{2,16})|requirepass|masterauth)[ \t]{1,32}`],
    ['assigned', raw`(?<=PASSWORD) (?=')`],
    ['said', raw`${REMARK}?(?: ${VERB}(?: now| still)?:? |: |'s | - )|${CJK_VERB}`],
    // ("token", "…"), Token("…"), | token | … |, token …
    ['adjacent', raw`(?:${QUOTE}?,|[({])${GAP}${STRING}|${NAME_END}(?:${BLANKS}\| |[ \t])${BLANKS}(?![a-z_.-]{2,24}=)`],
    ['said', raw`(?<=[\u3000-\ud7a3])`],
  ] satisfies [Tie, string][]
).map(([tie, source]) => ({ tie, pattern: new RegExp(source, 'y') }));

/** How a name is tied to what follows it, and where that starts. */
export function tieAfter(text: string, name: Span): { tie: Tie; valueStart: number } | undefined {
  const found = TIES.find(({ pattern }) => matchAt(pattern, text, name.end));
  return found && { tie: found.tie, valueStart: found.pattern.lastIndex };
}

/** Words that can stand between a name and its value, and that name nothing else. */
const LINKING_WORD = 'value|default|string|text|data|body|secret|is|to|as|b';
const LINK = either(
  raw`[ \t]{1,32}(?![ \t])|[:=]\r?\n`,
  raw`[^\w\s+/.,-]|,(?<=["'],)`,
  '-{1,2}(?=[ >]|b(?:ody)? )',
  raw`\b(?:${LINKING_WORD})\b`,
);
const LINKED_RUN = new RegExp(raw`${LINK}{1,12}([\w+/-][\w+/.~-]{18,4096}[\w+/-]={0,2})`, 'y');

/**
 * A long run of a token's characters with only marks and linking words between it and a name. This covers the syntaxes
 * that no tie knows, such as `TOKEN --body "…"` and `token: !secret …`.
 */
export function runLinkedTo(text: string, name: Span): Span | undefined {
  const run = matchAt(LINKED_RUN, text, name.end)?.[1];
  return run === undefined ? undefined : { start: LINKED_RUN.lastIndex - run.length, end: LINKED_RUN.lastIndex };
}
