import type { Detector } from '../detector.js';
import type { Span } from '../finding.js';
import { matchAt, raw, testAt } from '../regex.js';

/** These scripts use no spaces, so an address starts or ends where they meet another script. */
const UNSPACED = raw`\u0e00-\u0eff\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\u{20000}-\u{323af}`;
const SPACED = raw`(?:[A-Za-z\d]|(?![\0-~${UNSPACED}])[\p{L}\p{M}])`;
const LABEL = raw`(?:(?:${SPACED}|-){1,63}|[A-Za-z\d-]{0,20}[${UNSPACED}]{1,20}[A-Za-z\d-]{0,20})`;
const UNSPACED_TLD = '中国|中國|公司|网络|网址|在线|广告|香港|台湾|台灣|新加坡|日本|コム|みんな|한국|ไทย';
const TLD = raw`(?:xn--[a-z\d-]{2,59}|(?:(?!\d)${SPACED}){2,24}|${UNSPACED_TLD})`;
const COMMON_TLD = '(?:com|org|net|edu|gov|io|co|cn|uk|it|de|fr|es|nl|jp|kr|ru|eu|us|ca|au|info)';
/** A TLD may wrap to the next line, but not `it` and the like, which can start a sentence. */
const WRAPPED_TLD = raw`(?:\.\r?\n(?:com|org|edu|gov|co\.uk)\b)`;

/** This pattern reads backwards from the `@` at its `lastIndex`, and the next two forwards. */
const LOCAL_PART = new RegExp(
  raw`(?<=((?:${SPACED}|[._+'-]){1,128}|[\w.+-]{0,32}[${UNSPACED}]{1,32}|"[\w .+-]{1,64}")(\r?\n)?)@`,
  'uy',
);
// Chinese text after a complete address is not part of it, even if a dot comes later.
const DOMAIN = new RegExp(
  raw`@(?:(?:[A-Za-z\d-]{1,63}\.){1,8}${COMMON_TLD}(?=[${UNSPACED}])|(?:${LABEL}\.){1,8}${TLD}${WRAPPED_TLD}?)`,
  'uy',
);
const WRAPPED_DOMAIN = new RegExp(
  raw`@[a-z\d.-]{0,63}\r?\n[a-z\d.-]{0,63}?(?<=\.\s{0,2})${COMMON_TLD}(?:\.[a-z]{2})?\b`,
  'y',
);

const ENDS_IN_COMMON_TLD = new RegExp(raw`\.(?:${COMMON_TLD}|${UNSPACED_TLD})$`, 'i');
const ENDS_UNSPACED = new RegExp(raw`[${UNSPACED}]$`, 'u');
/** Matches a Java class name, as in `app@org.example.Main`, which is not a domain. */
const PACKAGE = /^(?:com|org|javax?|android)\..*\.[A-Za-z]{4,}$/;
/** A message id, as in `Message-ID: <1@example.com>`, looks like an address but is not one. */
const MESSAGE_ID_BEFORE = /(?<=(?:m(?:essage|sg)[-_ ]?id|in-reply-to|content-id)["']?[:=] ?["']?<?|\bcid:)/iy;
/** SSH names an algorithm under its maker's domain, as in `aes128-gcm@openssh.com`. */
const SSH_ALGORITHM = /^(?:[a-z\d]+-)+[a-z\d]+@(?:openssh\.com|libssh\.org|lysator\.liu\.se)$/;
const ATTRIBUTE = /^\w+\.(?!example$|test$|local$|email$)[a-z]{4,}$/;
/** Rules out `pkg@1.2.3-rc.final`, `icon@2x.png`, `getty@tty1.service` and `w@self.bias`. */
const NOT_A_HOST =
  /^(?:v?\d+\.(?:\d+|x)[.-]|\d+(?:\.\d)?x\.|(?:self|this|np|torch)\.(?!com?\b))|\.(?:png|jpe?g|gif|svg|webp|[jt]sx?|mjs|json|css|html?|ya?ml|tgz|txt|log|xml|jar|plist|patch|service|socket|timer)$/i;
/** Rules out the logins `ssh://deploy@host`, `ssh deploy@host` and `//user:secret@host`. */
const LOGIN_BEFORE =
  /(?<=:\/\/(?:[^\s/@:,"]{0,64}:(?:(?!\d{1,5}[#;])[^\s/?,"<>]{1,64})?)?|\b(?:ssh|sftp)(?: -[A-Za-z](?: [^\s@-][^\s@]{0,63})?){0,4} )/y;
/** Rules out a remote path, such as `deploy@host:dir/repo`. */
const PATH_AFTER = /:(?:~|[\w.-]{0,64}\/|[\w-]{1,64}\.git\b)/y;
/** In `smtp://ana@example.com:secret@host`, the login is an address. */
const HOST_AFTER = /(?::[^\s/@]{0,64})?@/y;

/** Reads outwards from the `@` at index `at`, and returns the address if there is one. */
function addressAround(text: string, at: number): Span | undefined {
  const domain = (matchAt(DOMAIN, text, at) ?? matchAt(WRAPPED_DOMAIN, text, at))?.[0].slice(1);
  if (domain === undefined || NOT_A_HOST.test(domain)) return undefined;
  const [, written, lineBreak = ''] = matchAt(LOCAL_PART, text, at) ?? [];
  if (written === undefined) return undefined;
  const end = at + 1 + domain.length;
  // A Python decorator, a mention in Chinese or the product `a@b.weight` needs a common TLD.
  const isDoubtful = lineBreak || ENDS_UNSPACED.test(written) || (written.length === 1 && ATTRIBUTE.test(domain));
  if ((isDoubtful || PACKAGE.test(domain)) && !ENDS_IN_COMMON_TLD.test(domain)) return undefined;

  // The `f'` of `f'ana@example.com'` opens a string, unlike the `o'` of `o'neil@example.com`.
  const unquoted = text[end] === "'" ? written.replace(/^[bfru]'/, '') : written;
  const localPart = unquoted.replace(/^.*(?:\.\.|--)(?=.)|^[.'+-]+/, '');
  if (localPart === '' || localPart === 'git') return undefined;

  const start = at - lineBreak.length - localPart.length;
  if (testAt(MESSAGE_ID_BEFORE, text, start)) return undefined;
  if (localPart.includes('-') && SSH_ALGORITHM.test(text.slice(start, end))) return undefined;
  const isLogin = matchAt(LOGIN_BEFORE, text, start) ?? matchAt(PATH_AFTER, text, end);
  return isLogin && !testAt(HOST_AFTER, text, end) ? undefined : { start, end };
}

export const email: Detector = {
  type: 'EMAIL',
  minDigits: 0,
  find({ text }) {
    const spans: Span[] = [];
    for (let at = text.indexOf('@'); at >= 0; at = text.indexOf('@', at + 1)) {
      const address = addressAround(text, at);
      if (address) spans.push(address);
    }
    return spans;
  },
};
