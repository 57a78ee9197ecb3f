import { LITERAL, maskShapesIn, typeOf } from '#dlp';
import type { WrittenMask } from './mask-forms.js';
import { normalize, type OpenUrl } from './open-urls.js';
import { maskHostKey, numberOf, type RestoreContext } from './restore-context.js';
import { hostOf, isWholeHost, LOOK_AHEAD, partsOf, type UrlParts } from './url-parts.js';

/** Matches text that turns the mask before it into a host, as in `[SECRET_1].example.com/`. */
const REST_OF_HOST = /^[\w.-]*\.[a-z]{2,}(?::\d+)?[/?]/i;
/** In `10.0.0.1/[IP_1]` the slash separates two addresses, and does not start a path. */
const IP_AND_SLASH = /^[\d.]+\/$/;
const SCHEME_OF_TYPE: Record<string, RegExp> = { EMAIL: /^mailto:$/i, PHONE: /^tel:$/i };

/** The surroundings of a mask in a reply. */
export interface Position {
  /** The URLs that contain the mask, or undefined if the tracker has given up. */
  urls: OpenUrl[] | undefined;
  /** The text after the mask, as far as it has arrived. */
  following: string;
  /** Whether no more text will arrive after `following`. */
  isTextEnd: boolean;
  isJson: boolean;
}

/**
 * A request's masks, and the rules for restoring them in the reply. A chat client loads the images
 * and links of a reply, so an original inside a URL would leak to that URL's host.
 */
export class ReplyMasks {
  constructor(private readonly request: RestoreContext) {}

  get isEmpty(): boolean {
    return this.request.values.size === 0;
  }

  /** The mask's original. It is undefined for an unknown mask, or a form that the caller typed. */
  valueOf({ mask, form }: Pick<WrittenMask, 'mask' | 'form'>): string | undefined {
    const { values, literalForms } = this.request;
    if (form !== mask && (literalForms?.has(form) ?? true)) return undefined;
    return values.get(typeOf(mask))?.[numberOf(mask)];
  }

  /** Whether the name of some mask, such as `EMAIL_12`, may start with `beginning`. */
  isNamePrefix(beginning: string): boolean {
    for (const [type, values] of this.request.values) {
      if (`${type}_`.startsWith(beginning)) return true;
      const number = beginning.startsWith(`${type}_`) ? Number(beginning.slice(type.length + 1)) : NaN;
      if (values[number] !== undefined || number * 10 < values.length) return true;
    }
    return false;
  }

  /** Whether it is safe to restore a mask here, or undefined if more text is needed to decide. */
  mayRestore(mask: string, value: string, { urls, isJson, ...next }: Position): boolean | undefined {
    const type = typeOf(mask);
    if (type === LITERAL || this.request.restoreInUrls.includes(type)) return true;
    if (urls === undefined) return false;

    const ahead = next.following.slice(0, LOOK_AHEAD);
    const isTextEnd = next.isTextEnd && ahead.length < LOOK_AHEAD;
    const isComplete = isTextEnd || ahead.length === LOOK_AHEAD;
    if (urls.length === 0) {
      // No text that follows can turn an e-mail address into a host, so there is no need to wait.
      if (type === 'EMAIL' && !isJson) return true;
      if (!isComplete && /^[\w.:-]*$/.test(ahead)) return undefined;
      const after = REST_OF_HOST.exec(ahead)?.[0];
      return after === undefined || this.isSafeInUrl({ before: '', after }, mask, value);
    }

    const following = normalize(this.withOriginals(ahead), isJson);
    if (!isComplete && urls.some((url) => url.lengthIn(following) === following.length)) return undefined;
    return urls.every((url) => this.isSafeInUrl(partsOf(url, following, isTextEnd), mask, value));
  }

  private isSafeInUrl(url: UrlParts, mask: string, value: string): boolean {
    const type = typeOf(mask);
    if (type === 'IP' && (isWholeHost(url, value) || IP_AND_SLASH.test(url.before))) return true;
    if (url.after === '' && SCHEME_OF_TYPE[type]?.test(url.before)) return true;
    // An original that is a whole URL, such as a webhook, can only reach its own host.
    if (url.before === '' && url.after === '' && /^https?:\/\//i.test(value)) return true;
    const host = hostOf(url, value);
    return host !== undefined && this.request.callerUrls.has(maskHostKey(mask, host));
  }

  /** Restores masks ahead, because the host may be one, as in `db://app:[SECRET_1]@[IP_1]/`. */
  private withOriginals(text: string): string {
    return maskShapesIn(text).reduceRight((result, { start, end }) => {
      const mask = text.slice(start, end);
      const value = this.valueOf({ mask, form: mask })?.slice(0, LOOK_AHEAD) ?? mask;
      return result.slice(0, start) + value + result.slice(end);
    }, text);
  }
}
