const SPACE = String.raw`\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`;
const NOT_SPACE =
  String.raw`\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}` +
  String.raw`\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`;
const EVERYTHING = String.raw`\x00-\x{10ffff}`;

/** RE2 knows Unicode's categories only by their short names, and spells ASCII its own way. */
const RE2_NAMES = new Map(
  `Letter:L Cased_Letter:LC Uppercase_Letter:Lu Lowercase_Letter:Ll Titlecase_Letter:Lt Modifier_Letter:Lm
  Other_Letter:Lo Mark:M Combining_Mark:M Nonspacing_Mark:Mn Spacing_Mark:Mc Enclosing_Mark:Me Number:N
  Decimal_Number:Nd digit:Nd Letter_Number:Nl Other_Number:No Punctuation:P punct:P Connector_Punctuation:Pc
  Dash_Punctuation:Pd Open_Punctuation:Ps Close_Punctuation:Pe Initial_Punctuation:Pi Final_Punctuation:Pf
  Other_Punctuation:Po Symbol:S Math_Symbol:Sm Currency_Symbol:Sc Modifier_Symbol:Sk Other_Symbol:So Separator:Z
  Space_Separator:Zs Line_Separator:Zl Paragraph_Separator:Zp Other:C Control:Cc cntrl:Cc Format:Cf Surrogate:Cs
  Private_Use:Co Unassigned:Cn ASCII:Ascii`
    .split(/\s+/)
    .map((pair) => [pair.split(':')[0], pair.split(':')[1]]),
);

const ESCAPE =
  String.raw`\\(?:u[dD][89abAB]\p{AHex}{2}\\u[dD][c-fC-F]\p{AHex}{2}|u\p{AHex}{4}|u\{\p{AHex}+\}|x\p{AHex}{2}` +
  String.raw`|c[A-Za-z]|[pP]\{[\w=]+\}|0\d?|.)`;
const TOKEN = new RegExp(String.raw`${ESCAPE}|\[(?:\\.|[^\\\]])*\]|\(\?(?:<?[=!]|<[^>]*>|:)|[(.]`, 'gsu');
const CLASS_ATOM = `${ESCAPE}|.`;
const CLASS_MEMBER = new RegExp(`(${CLASS_ATOM})(?:-(${CLASS_ATOM}))?`, 'gsu');
const SET_ESCAPE = /^\\[dswp]/i;

const literal = (text: string) => `\\x{${(text.codePointAt(0) ?? 0).toString(16)}}`;

/** Translates one character or escape into RE2's form for the inside of a character class. */
function atomOf(atom: string): string {
  if (!atom.startsWith('\\')) return literal(atom);
  const body = atom.slice(1);
  if (body === 's') return SPACE;
  if (body === 'S') return NOT_SPACE;
  if (body === 'b') return literal('\b');
  if (body === '0') return literal('\0');
  if (/^([dDwWfnrtv]|x..)$/.test(body)) return atom;
  if (/^c./.test(body)) return literal(String.fromCharCode(body.charCodeAt(1) % 32));
  if (body.startsWith('u{')) return `\\x${body.slice(1)}`;
  if (/^u./.test(body)) return literal(String(JSON.parse(`"${atom}"`)));
  if (/^p\{/i.test(body)) {
    const name = body.slice(2, -1).replace(/^(General_Category|gc|Script|sc)=/, '');
    return `${atom.slice(0, 3)}${RE2_NAMES.get(name) ?? name}}`;
  }
  if (/^[1-9k]/.test(body)) throw new SyntaxError('a back-reference cannot run in linear time');
  if (/^[a-z0]/i.test(body)) throw new SyntaxError(`${atom} is not an escape in JSON Schema's patterns`);
  return literal(body);
}

function classOf(token: string): string {
  const negation = token.startsWith('[^') ? '^' : '';
  const members = token.slice(1 + negation.length, -1);
  if (members === '') return negation ? `[${EVERYTHING}]` : `[^${EVERYTHING}]`;
  const translated = members.replace(CLASS_MEMBER, (_member, from: string, to: string | undefined) => {
    if (to === undefined) return atomOf(from);
    // In `[\w-.]` the hyphen is itself, as a set cannot be the end of a range.
    return atomOf(from) + (SET_ESCAPE.test(from) || SET_ESCAPE.test(to) ? literal('-') : '-') + atomOf(to);
  });
  return `[${negation}${translated}]`;
}

/** Translates an ECMAScript pattern for RE2, or throws a SyntaxError if that is impossible. */
export function toRe2(pattern: string): string {
  // This only checks the syntax. Both modes are tried: `\-` is valid only without the `u` flag, and
  // a range of astral characters only with it.
  try {
    new RegExp(pattern, 'u');
  } catch {
    new RegExp(pattern);
  }
  return pattern.replace(TOKEN, (token) => {
    if (/^\(\?<?[=!]/.test(token)) throw new SyntaxError('look-ahead and look-behind cannot run in linear time');
    if (token.startsWith('(')) return '(?:';
    if (token.startsWith('[')) return classOf(token);
    if (token === '.') return String.raw`[^\n\r\x{2028}\x{2029}]`;
    return token === '\\b' || token === '\\B' ? token : `[${atomOf(token)}]`;
  });
}
