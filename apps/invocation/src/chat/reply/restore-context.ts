import { maskShapesIn, type Originals, typeOf, unmask, type Workload } from '#dlp';
import { rewrittenFormsIn } from './mask-forms.js';
import { normalize, UrlTracker } from './open-urls.js';
import { hostOf, LOOK_AHEAD, partsOf } from './url-parts.js';

/** The most entries in each set of a `RestoreContext`, which is copied between threads. */
const MAX_REMEMBERED = 50_000;

/** A text that the caller or one of their tools wrote, after masking and before compiling. */
export interface CallerText {
  text: string;
  isJson: boolean;
  isFromTool?: boolean;
}

/** What restoring a reply needs from its request. It is plain data, as a worker may build it. */
export interface RestoreContext {
  /** The originals by type and number. Arrays cross threads several times faster than a map. */
  values: Map<string, (string | undefined)[]>;
  /** Forms such as `EMAIL_1` that the request held as text. Undefined stands for all forms. */
  literalForms: Set<string> | undefined;
  /** The pairs of mask and host (`maskHostKey`) that the caller's own URLs already had. */
  callerUrls: Set<string>;
  restoreInUrls: string[];
}

export const maskHostKey = (mask: string, host: string) => `${mask} ${host}`;

export const numberOf = (mask: string) => Number(mask.slice(mask.lastIndexOf('_') + 1, -1));

interface MaskedRequest {
  originals: Originals;
  callerTexts: CallerText[];
  /** The compiled text of each skill that the request calls. */
  compiled: string[];
  restoreInUrls: string[];
  workload: Workload;
}

export function restoreContextOf(request: MaskedRequest): RestoreContext {
  const { originals, callerTexts, compiled, restoreInUrls } = request;
  const values: RestoreContext['values'] = new Map();
  for (const [mask, value] of originals) {
    if (mask === value) continue;
    const ofType = values.get(typeOf(mask)) ?? [];
    values.set(typeOf(mask), ofType);
    ofType[numberOf(mask)] = value;
  }

  const literalForms = new Set<string>();
  if (values.size === 0) return { values, literalForms, callerUrls: new Set(), restoreInUrls };
  for (const text of [...callerTexts.map((caller) => caller.text), ...compiled]) {
    for (const { mask, form } of rewrittenFormsIn(text)) if (originals.has(mask)) literalForms.add(form);
  }
  return {
    values,
    literalForms: literalForms.size > MAX_REMEMBERED ? undefined : literalForms,
    callerUrls: callerUrlsOf(request),
    restoreInUrls,
  };
}

/**
 * Collects which masks the caller already sent to which hosts. An LLM can make a tool echo any
 * value in any URL, so a tool's URL counts only for a value that first appeared in that tool's
 * result, such as the token in a link to the next page.
 */
function callerUrlsOf(request: MaskedRequest): Set<string> {
  const keys = new Set<string>();
  const earlierMasks = new Set<string>();
  const lastFromTool = request.callerTexts.findLastIndex(({ isFromTool }) => isFromTool);
  request.callerTexts.forEach((caller, i) => {
    for (const { mask, host } of masksInUrls(caller, request)) {
      if (keys.size >= MAX_REMEMBERED) return;
      if (!(caller.isFromTool && earlierMasks.has(mask))) keys.add(maskHostKey(mask, host));
    }
    if (i >= lastFromTool) return;
    for (const { start, end } of maskShapesIn(caller.text)) earlierMasks.add(caller.text.slice(start, end));
  });
  return keys;
}

function* masksInUrls({ text, isJson }: CallerText, { originals, workload }: MaskedRequest) {
  if (!/[/?]/.test(text)) return;
  const urls = new UrlTracker(isJson);
  let read = 0;
  for (const { start, end } of maskShapesIn(text)) {
    workload.countStep();
    const open = urls.after(unmask(text.slice(read, start), originals));
    read = start;
    if (open === undefined) return;
    const mask = text.slice(start, end);
    for (const url of open) {
      const following = normalize(unmask(text.slice(end, end + LOOK_AHEAD), originals), isJson);
      const host = hostOf(partsOf(url, following, end + LOOK_AHEAD > text.length), originals.get(mask) ?? '');
      if (host !== undefined) yield { mask, host };
    }
  }
}
