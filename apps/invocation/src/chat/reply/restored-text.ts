import { nextMaskIn, startOfCutMask } from './mask-forms.js';
import { type OpenUrl, OpenUrls } from './open-urls.js';
import type { ReplyMasks } from './reply-masks.js';

/** How much of the text before a mask says whether it is a whole token: one character, or an escape such as `\n`. */
const LOOK_BEHIND = 2;

/** One text of a reply, restored piece by piece. The result is the same however the text is cut. */
export class RestoredText {
  private readonly urls: OpenUrls;
  /** The last characters that were taken, as the model wrote them. */
  private behind = '';
  /** What has arrived but cannot be decided yet. */
  private held = '';
  /** What was given out since the last mask. URLs are looked for only when there is a mask to decide. */
  private unread = '';
  /** The URLs that are open at the last mask. */
  private open: OpenUrl[] | undefined = [];

  /** `count` is told the length of each original, and throws to stop a reply that grows too long. */
  constructor(
    private readonly masks: ReplyMasks,
    private readonly isJson: boolean,
    private readonly count: (length: number) => void,
  ) {
    this.urls = new OpenUrls(isJson);
  }

  /** Takes the next piece, and gives what can go out now. */
  next(piece: string, isLast: boolean): string {
    const text = this.behind + this.held + piece;
    let taken = this.behind.length;
    let end = isLast ? text.length : startOfCutMask(text, taken, (name) => this.masks.beginsName(name));
    let result = '';
    const give = (part: string, upTo: number) => {
      result += part;
      this.unread += part;
      taken = upTo;
    };

    for (let found = nextMaskIn(text, taken); found && found.end <= end; found = nextMaskIn(text, found.end)) {
      const value = this.masks.valueOf(found);
      // A reply that ends in `[EMAIL_1` was cut short, perhaps in `[EMAIL_12]`.
      const isCut = found.end === text.length && /[[【［]/.test(text.charAt(found.start - 1)) && /\d$/.test(text);
      if (value === undefined || isCut) continue;
      give(text.slice(taken, found.start), found.start);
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
      give(this.isJson ? JSON.stringify(value).slice(1, -1) : value, found.end);
    }
    give(text.slice(taken, end), end);
    this.behind = text.slice(Math.max(end - LOOK_BEHIND, 0), end);
    this.held = text.slice(end);
    return result;
  }

  private openUrls(): OpenUrl[] | undefined {
    if (this.unread !== '') this.open = this.urls.after(this.unread);
    this.unread = '';
    return this.open;
  }
}
