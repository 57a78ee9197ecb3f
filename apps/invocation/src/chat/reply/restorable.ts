import { maskShapesIn, type Originals, typeOf, unmask, type Workload } from '#dlp';
import { rewrittenFormsIn } from './mask-forms.js';
import { normalize, OpenUrls } from './open-urls.js';
import { hostOf, LOOK_AHEAD, partsOf } from './url-parts.js';

/** Of each of the two sets in a `Restorable`. They are copied between threads, which takes time. */
const MAX_REMEMBERED = 50_000;

/** A text that the caller or one of their tools wrote, as masked but not compiled. */
export interface OwnText {
  text: string;
  isJson: boolean;
  isFromTool?: boolean;
}

/** What restoring a reply must know of its request. It is plain data, since a worker thread may have made it. */
export interface Restorable {
  /** The originals by type and number. Lists are copied between threads several times faster than a map by mask. */
  values: Map<string, (string | undefined)[]>;
  /** Other forms of these masks, such as `EMAIL_1`, that the request held as mere text. Undefined stands for all. */
  typedForms: Set<string> | undefined;
  /** Where the caller's own messages had a value in a URL, by `placeInUrl`. */
  ownUrls: Set<string>;
  restoreInUrls: string[];
}

export const placeInUrl = (mask: string, host: string) => `${mask} ${host}`;

export const numberOf = (mask: string) => Number(mask.slice(mask.lastIndexOf('_') + 1, -1));

interface MaskedRequest {
  originals: Originals;
  ownTexts: OwnText[];
  /** The context entries of the calls. */
  compiled: string[];
  restoreInUrls: string[];
  workload: Workload;
}

export function restorableOf(request: MaskedRequest): Restorable {
  const { originals, ownTexts, compiled, restoreInUrls } = request;
  const values: Restorable['values'] = new Map();
  for (const [mask, value] of originals) {
    if (mask === value) continue;
    const ofType = values.get(typeOf(mask)) ?? [];
    values.set(typeOf(mask), ofType);
    ofType[numberOf(mask)] = value;
  }

  const typedForms = new Set<string>();
  if (values.size === 0) return { values, typedForms, ownUrls: new Set(), restoreInUrls };
  for (const text of [...ownTexts.map((own) => own.text), ...compiled]) {
    for (const { mask, form } of rewrittenFormsIn(text)) if (originals.has(mask)) typedForms.add(form);
  }
  return {
    values,
    typedForms: typedForms.size > MAX_REMEMBERED ? undefined : typedForms,
    ownUrls: ownUrlsOf(request),
    restoreInUrls,
  };
}

/**
 * A model can make a tool echo any value in any URL. So a tool's URL counts only for a value that the tool itself
 * brought into the conversation, such as the token in a link to the next page.
 */
function ownUrlsOf(request: MaskedRequest): Set<string> {
  const places = new Set<string>();
  const earlierMasks = new Set<string>();
  const lastFromTool = request.ownTexts.findLastIndex(({ isFromTool }) => isFromTool);
  request.ownTexts.forEach((own, i) => {
    for (const { mask, host } of masksInUrls(own, request)) {
      if (places.size >= MAX_REMEMBERED) return;
      if (!(own.isFromTool && earlierMasks.has(mask))) places.add(placeInUrl(mask, host));
    }
    if (i >= lastFromTool) return;
    for (const { start, end } of maskShapesIn(own.text)) earlierMasks.add(own.text.slice(start, end));
  });
  return places;
}

function* masksInUrls({ text, isJson }: OwnText, { originals, workload }: MaskedRequest) {
  if (!/[/?]/.test(text)) return;
  const urls = new OpenUrls(isJson);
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
