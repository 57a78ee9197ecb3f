import { nextMaskIn, startOfPartialMask } from './mask-forms.js';
import { type OpenUrl, UrlTracker } from './open-urls.js';
import type { ReplyMasks } from './reply-masks.js';

/** Characters kept to test for a word boundary before a mask. Two cover an escape like `\n`. */
const LOOK_BEHIND = 2;

/** Restores one text of a reply piece by piece. The result is the same wherever it is split. */
export class TextRestorer {
  private readonly urls: UrlTracker;
  /** The last characters that were consumed, as the LLM wrote them. */
  private lookBehind = '';
  /** Text that has arrived, but is held back because it may be part of a mask or a URL. */
  private pending = '';
  /** Output since the last mask. It is scanned for URLs only when another mask comes. */
  private unscanned = '';
  /** The URLs that are open at the last mask. */
  private open: OpenUrl[] | undefined = [];

  /** `count` gets the length of each original, and throws if the reply grows too long. */
  constructor(
    private readonly masks: ReplyMasks,
    private readonly isJson: boolean,
    private readonly count: (length: number) => void,
  ) {
    this.urls = new UrlTracker(isJson);
  }

  /** Takes the next piece, and returns the restored text that is safe to send. */
  next(piece: string, isLast: boolean): string {
    const text = this.lookBehind + this.pending + piece;
    let taken = this.lookBehind.length;
    let end = isLast ? text.length : startOfPartialMask(text, taken, (name) => this.masks.isNamePrefix(name));
    let result = '';
    const emit = (part: string, upTo: number) => {
      result += part;
      this.unscanned += part;
      taken = upTo;
    };

    for (let found = nextMaskIn(text, taken); found && found.end <= end; found = nextMaskIn(text, found.end)) {
      const value = this.masks.valueOf(found);
      // A reply that ends in `[EMAIL_1` was cut short, perhaps in `[EMAIL_12]`.
      const isTruncated = found.end === text.length && /[[【［]/.test(text.charAt(found.start - 1)) && /\d$/.test(text);
      if (value === undefined || isTruncated) continue;
      emit(text.slice(taken, found.start), found.start);
      const position = {
        urls: this.openUrls(),
        following: text.slice(found.end),
        isTextEnd: isLast,
        isJson: this.isJson,
      };
      const mayRestore = this.masks.mayRestore(found.mask, value, position);
      if (mayRestore === undefined) end = found.start;
      if (!mayRestore) continue;
      this.count(value.length);
      emit(this.isJson ? JSON.stringify(value).slice(1, -1) : value, found.end);
    }
    emit(text.slice(taken, end), end);
    this.lookBehind = text.slice(Math.max(end - LOOK_BEHIND, 0), end);
    this.pending = text.slice(end);
    return result;
  }

  private openUrls(): OpenUrl[] | undefined {
    if (this.unscanned !== '') this.open = this.urls.after(this.unscanned);
    this.unscanned = '';
    return this.open;
  }
}
