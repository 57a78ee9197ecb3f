// Recognizes the syntax between a secret's name and its value, in settings, code and prose.
import type { Span } from '../finding.js';
import { matchAt, raw } from '../regex.js';

/**
 * How a name is bound to its value, from the strongest evidence to the weakest:
 * - `literal`: in a syntax where an unquoted value is never code, as in `TOKEN=…` or XML
 * - `assigned`: by an operator, as in `token = …`
 * - `stated`: by a verb, as in `the token is …`
 * - `adjacent`: only by position, as in `token …`
 */
export type Binding = 'literal' | 'assigned' | 'stated' | 'adjacent';

const either = (...patterns: string[]) => `(?:${patterns.join('|')})`;

const QUOTE = raw`(?:\\{0,3}["'\x60]|&quot;)`;
const BLANKS = raw`[ \t]{0,32}`;
/** Matches white space across lines, including a shell's line continuation. */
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

/** Matches the type between a declared name and its `=`. */
const TYPE = either(
  raw`[?!]? ?: ?(?:&(?:'[a-z]{1,8} )?)?[A-Za-z][a-z]{2}[\w.<>[\]?!| ]{0,40}?`, // `token: String?`
  raw` {1,16}(?:[Aa]s |CONSTANT )?[*[\]]{0,2}\w[\w.]{0,24}(?:\(\d{1,4}\))?`, // `token string`, `token As String`
  raw`\[\w{0,16}\]`, // `token[]`
  raw` \{ get;[a-z; ]{0,16}\}`,
);
/** Matches code around a string: `String::from("…")`, `env("TOKEN", "…")`, `env.TOKEN || "…"`. */
const WRAPPER = either(
  raw`(?:new )?[\w.:[\]!]{1,40}\((?:${QUOTE}[\w.-]{1,64}${QUOTE}, ?)?(?:default=)?`,
  raw`[\w.[\]()"']{1,64} (?:\|\||\?\?|\?:|or) `,
  raw`[[({]`,
);
const TAG_END = raw`["']?(?:\s{1,32}[\w:-]{1,32}=["'][^"'<>]{0,256}["']){0,4}>`;
const OTHER_FIELD = `"?(?:id|type|description|sensitive)"?`;
/** Matches a separate field for the value: `key="token" value="…"`, `<key>token</key><string>`. */
const VALUE_FIELD = either(
  raw`${QUOTE}?(?:,|:? ?\{|:(?=\r?\n))?${GAP}(?:${OTHER_FIELD} {0,16}[=:][^\n]{1,80}?\s{1,32}){0,3}` +
    raw`${QUOTE}?(?:(?:android:|Parameter)?[Vv]alue|default|content)${QUOTE}? {0,16}[=:] ?`,
  raw`(?:</\w{1,16}>|${TAG_END})${GAP}<(?:value|string)>${GAP}`,
);

/** Matches words between a name and its verb: `(staging)`, `I use`, `for the guest network`. */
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
/** Matches a quoted string, or a word with a digit or `!` that is not the next key. */
const LONE_VALUE = raw`(?:"[^\s"]{1,512}"[,;)}]{0,3}|\S{0,127}[\d!]\S{0,127}(?<!:))`;
/** The name of the secret, in a look-behind. */
const NAME = raw`[\w.-]{1,64}`;

/** Each pattern spans the text between a name and its value. The first that matches wins. */
const BINDINGS = (
  [
    // <token>…</token>
    ['literal', raw`${TAG_END}${GAP}(?:<!\[CDATA\[)?(?!\s|<[\w:-]{1,32}[ />]|</)(?=[^\n]{1,512}?\s{0,64}</)`],
    ['assigned', VALUE_FIELD],
    // ${TOKEN:-…}
    ['literal', raw`(?<=\$\{${NAME}):[-=]?(?!\?)`],
    // TOKEN=…, --token=…, ?token=…
    ['literal', raw`(?<=[A-Z]{2}\d{0,2}|(?:--|-D|[?&])${NAME})=(?![ \t]|${QUOTE})`],
    // --token …
    ['stated', raw`(?<=(?:^|\s)--?[A-Za-z]${NAME}) (?![=:] )${GAP}`],
    // Among the fields of a log line or the words of a command: user=mia token=… level=info
    ['literal', raw`(?<=(?:^|\s)${NAME})=(?=[\w-]{1,64} [\w-])`],
    // var token string = "…"
    ['assigned', raw`${TYPE}${BLANKS}:?=${GAP}${STRING}`],
    // token = String::from("…")
    ['adjacent', raw`(?:${TYPE}|${NAME_END})${BLANKS}${SIGN} ?${WRAPPER}${GAP}${STRING}${WHOLE_STRING}`],
    // A default: env.TOKEN || "…", getenv("TOKEN") or "…"
    ['assigned', raw`${NAME_END}\)? (?:\|\||\?\?|\?:|or) ${STRING}`],
    // A YAML block, a continued line, or a line that holds only the value.
    ['literal', raw`: [|>][-+]?\r?\n {1,32}`],
    ['assigned', raw`${NAME_END} ?[=:] ?\\?\r?\n${BLANKS}(?=${LONE_VALUE}(?:$|[\r\n]))`],
    // A YAML anchor: token: &name …
    ['assigned', raw`: &[a-z_-]{1,32} (?=\S)`],
    // token = …, "token": "…", **Token:** …
    ['assigned', raw`${NAME_END}${BLANKS}${SIGN}(?:\*\* )?${BLANKS}(?:${STRING})?`],
    // setenv("TOKEN", "…"), setToken("…"), .password("…")
    ['assigned', raw`(?<=${SETTER}\w{0,24}\( ?[:"'\x60]?${NAME})${QUOTE}? ?,${GAP}${STRING}`],
    ['assigned', raw`(?<=(?:\bset|\bwith)${NAME}|\.[a-z]{1,12})\(${GAP}${STRING}`],
    // ENV TOKEN …, requirepass …, PASSWORD '…'
    ['literal', raw`(?<=${DIRECTIVE}\w{0,48}(?:[A-Z]{2}|_\w{2,16})|requirepass|masterauth)[ \t]{1,32}`],
    ['assigned', raw`(?<=PASSWORD) (?=')`],
    ['stated', raw`${REMARK}?(?: ${VERB}(?: now| still)?:? |: |'s | - )|${CJK_VERB}`],
    // ("token", "…"), Token("…"), | token | … |, token …
    ['adjacent', raw`(?:${QUOTE}?,|[({])${GAP}${STRING}|${NAME_END}(?:${BLANKS}\| |[ \t])${BLANKS}(?![a-z_.-]{2,24}=)`],
    ['stated', raw`(?<=[\u3000-\ud7a3])`],
  ] satisfies [Binding, string][]
).map(([binding, source]) => ({ binding, pattern: new RegExp(source, 'y') }));

/** Finds how a name is bound to the text after it, and where the value starts. */
export function bindingAfter(text: string, name: Span): { binding: Binding; valueStart: number } | undefined {
  const found = BINDINGS.find(({ pattern }) => matchAt(pattern, text, name.end));
  return found && { binding: found.binding, valueStart: found.pattern.lastIndex };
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

/** Finds a long token after a name in an unknown syntax, such as `TOKEN --body "…"`. */
export function runLinkedTo(text: string, name: Span): Span | undefined {
  const run = matchAt(LINKED_RUN, text, name.end)?.[1];
  return run === undefined ? undefined : { start: LINKED_RUN.lastIndex - run.length, end: LINKED_RUN.lastIndex };
}
