import { LITERAL, maskShapesIn, typeOf } from '#dlp';
import type { WrittenMask } from './mask-forms.js';
import { normalize, type OpenUrl } from './open-urls.js';
import { numberOf, placeInUrl, type Restorable } from './restorable.js';
import { hostOf, isWholeHost, LOOK_AHEAD, partsOf, type UrlParts } from './url-parts.js';

/** The rest of a host name and the start of a path, which make a URL of the mask in `[SECRET_1].example.com/`. */
const REST_OF_HOST = /^[\w.-]*\.[a-z]{2,}(?::\d+)?[/?]/i;
/** Two addresses with a slash between them are a pair, such as source and destination, and no URL. */
const IP_AND_SLASH = /^[\d.]+\/$/;
const SCHEME_OF_TYPE: Record<string, RegExp> = { EMAIL: /^mailto:$/i, PHONE: /^tel:$/i };

/** Where a mask stands in a reply. */
export interface Position {
  /** Undefined if they are not known. */
  urls: OpenUrl[] | undefined;
  /** What has arrived of the text after the mask. */
  following: string;
  /** Whether that is all of it. */
  isTextEnd: boolean;
  isJson: boolean;
}

/**
 * A request's masks, and the rules for restoring them. A chat loads the images and links of a reply, so an original
 * inside a URL would reach that URL's host.
 */
export class ReplyMasks {
  constructor(private readonly request: Restorable) {}

  get isEmpty(): boolean {
    return this.request.values.size === 0;
  }

  /** The original, unless this is none of the request's masks, or a form that the request held as mere text. */
  valueOf({ mask, form }: Pick<WrittenMask, 'mask' | 'form'>): string | undefined {
    const { values, typedForms } = this.request;
    if (form !== mask && (typedForms?.has(form) ?? true)) return undefined;
    return values.get(typeOf(mask))?.[numberOf(mask)];
  }

  /** Whether the name of some mask, such as `EMAIL_12`, may start with `beginning`. */
  beginsName(beginning: string): boolean {
    for (const [type, values] of this.request.values) {
      if (`${type}_`.startsWith(beginning)) return true;
      const number = beginning.startsWith(`${type}_`) ? Number(beginning.slice(type.length + 1)) : NaN;
      if (values[number] !== undefined || number * 10 < values.length) return true;
    }
    return false;
  }

  /** Whether an original may stand at a position. Undefined if that depends on text that is still to come. */
  mayRestore(mask: string, value: string, { urls, isJson, ...next }: Position): boolean | undefined {
    const type = typeOf(mask);
    if (type === LITERAL || this.request.restoreInUrls.includes(type)) return true;
    if (urls === undefined) return false;

    const ahead = next.following.slice(0, LOOK_AHEAD);
    const isTextEnd = next.isTextEnd && ahead.length < LOOK_AHEAD;
    const isComplete = isTextEnd || ahead.length === LOOK_AHEAD;
    if (urls.length === 0) {
      // An address stays an address whatever follows it, so a reader need not wait for the next chunk.
      if (type === 'EMAIL' && !isJson) return true;
      if (!isComplete && /^[\w.:-]*$/.test(ahead)) return undefined;
      const after = REST_OF_HOST.exec(ahead)?.[0];
      return after === undefined || this.mayStandIn({ before: '', after }, mask, value);
    }

    const following = normalize(this.withOriginals(ahead), isJson);
    if (!isComplete && urls.some((url) => url.lengthIn(following) === following.length)) return undefined;
    return urls.every((url) => this.mayStandIn(partsOf(url, following, isTextEnd), mask, value));
  }

  private mayStandIn(url: UrlParts, mask: string, value: string): boolean {
    const type = typeOf(mask);
    if (type === 'IP' && (isWholeHost(url, value) || IP_AND_SLASH.test(url.before))) return true;
    if (url.after === '' && SCHEME_OF_TYPE[type]?.test(url.before)) return true;
    // A secret such as a webhook's address is a URL by itself, and goes only where it always went.
    if (url.before === '' && url.after === '' && /^https?:\/\//i.test(value)) return true;
    const host = hostOf(url, value);
    return host !== undefined && this.request.ownUrls.has(placeInUrl(mask, host));
  }

  /** A host that follows a mask can be a mask too, as in `postgres://app:[SECRET_1]@[IP_1]/`. */
  private withOriginals(text: string): string {
    return maskShapesIn(text).reduceRight((result, { start, end }) => {
      const mask = text.slice(start, end);
      const value = this.valueOf({ mask, form: mask })?.slice(0, LOOK_AHEAD) ?? mask;
      return result.slice(0, start) + value + result.slice(end);
    }, text);
  }
}
