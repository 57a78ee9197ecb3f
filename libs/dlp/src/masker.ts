import { type DlpPolicy, type Mask, type MaskFinding, Refusal } from '#api';
import { type Place, UNDER_NO_KEY } from './detector.js';
import { sortOfKey } from './detectors/passwords.js';
import { type Finding, mergeOverlaps } from './finding.js';
import { KnownValues } from './known-values.js';
import { LITERAL, maskShapesIn, type Originals, typeOf } from './mask.js';
import { Numbering } from './numbering.js';
import { PatternBudget } from './own-patterns.js';
import { rewriteTexts } from './parameter-texts.js';
import { DEFAULT_POLICY } from './policy.js';
import { type Rules, rulesOf } from './rules.js';
import { findAll, offsetIfScanned } from './scan.js';

export interface MaskerOptions {
  /** From `checkPolicy`. It must never change: its compiled form is kept for as long as the object lives. */
  policy?: DlpPolicy | undefined;
  /** Continues the numbering of an earlier request. */
  previous?: Originals | undefined;
}

interface Turn {
  message: string | undefined;
  params: ReadonlyMap<string, unknown>;
}

/**
 * Masks one request. Each call of `mask`, `maskText` or `find` is one turn of a conversation: it is read whole before
 * any of it is masked, and its result depends only on it and the turns before it. So masking a longer conversation
 * again from its start gives the earlier turns the same masks.
 *
 * A mask shape that the user typed stays as it is, and its number is never given out. If an earlier turn has
 * given it out already, the typed text is itself masked, as `[LITERAL_n]`.
 *
 * A turn that holds a blocked type throws `dlp_blocked`. No error is caught here, so a failed scan gives no text.
 */
export class Masker {
  /** None while the policy is off. */
  private readonly rules: Rules | undefined;
  private readonly numbering: Numbering;
  private readonly known = new KnownValues();
  private readonly used = new Set<string>();
  private readonly budget = new PatternBudget();
  private knownAtFirstMasking: number | undefined;
  private blocks = true;

  constructor({ policy = DEFAULT_POLICY, previous }: MaskerOptions = {}) {
    this.rules = policy.enabled ? rulesOf(policy) : undefined;
    this.numbering = new Numbering(previous);
    for (const [mask, value] of previous ?? []) {
      if (mask !== value && !this.rules?.allowed.has(typeOf(mask))) this.known.add(value, typeOf(mask));
    }
  }

  /** The masks put into this request, by first appearance. */
  get masks(): Mask[] {
    return [...this.used].map((mask) => ({ mask, type: typeOf(mask) }));
  }

  /** What to seal: those of this request and of the earlier ones. */
  get originals(): Originals {
    return this.numbering.originals;
  }

  maskText(text: string): string {
    return this.find(text).text;
  }

  /** The masked text, and where each mask's value stood in the input. */
  find(text: string): { text: string; findings: MaskFinding[] } {
    if (!this.rules) return { text, findings: [] };
    return this.hide(text, this.learn(text, UNDER_NO_KEY, this.rules));
  }

  mask({ message, params }: Turn): { message: string | undefined; params: Map<string, unknown> } {
    const { rules } = this;
    if (!rules) return { message, params: new Map(params) };

    const inMessage = message === undefined ? [] : this.learn(message, UNDER_NO_KEY, rules);
    const inParams: Finding[][] = [];
    rewriteTexts(params, (text, place) => {
      // An org's pattern may be anchored to the ends of a text.
      const mayShare = message !== undefined && !place.label && rules.patterns.length === 0;
      const offset = mayShare && !sortOfKey(place.key) ? offsetIfScanned(message, text) : undefined;
      inParams.push(offset === undefined ? this.learn(text, place, rules) : within(inMessage, offset, text.length));
      return text;
    });
    this.refuseBlocked(inMessage.concat(inParams.flat()));

    let next = 0;
    return {
      message: message === undefined ? undefined : this.hide(message, inMessage).text,
      params: rewriteTexts(params, (text) => this.hide(text, inParams[next++] ?? []).text),
    };
  }

  /**
   * For a whole conversation in one request: whether a later turn brought a new value. Masking every turn once more then
   * hides it in the earlier turns too. The first pass has settled the numbers, so theirs are what they were before.
   */
  get needsSecondPass(): boolean {
    return this.known.size > (this.knownAtFirstMasking ?? Infinity);
  }

  /** For turns that no user wrote or can mend, such as a model's own reply: a blocked type in them is masked. */
  withoutBlocking<T>(maskTurns: () => T): T {
    this.blocks = false;
    try {
      return maskTurns();
    } finally {
      this.blocks = true;
    }
  }

  /**
   * For text that goes to a model unscanned, such as a template: keeps its mask shapes from being given out.
   * It comes back as it is, but for a shape that is already a real mask, which becomes a `[LITERAL_n]`.
   */
  reserveShapesIn(text: string): string {
    return this.rules ? this.replace(text, this.clashesIn(text)).text : text;
  }

  private learn(text: string, place: Place, rules: Rules): Finding[] {
    const findings = findAll(text, place, rules, this.budget).concat(this.clashesIn(text));
    for (const { type, start, end } of mergeOverlaps(findings)) this.known.add(text.slice(start, end), type);
    return findings;
  }

  /** Reserves the mask shapes in a text, and gives those for which it is too late. */
  private clashesIn(text: string): Finding[] {
    return maskShapesIn(text)
      .filter(({ start, end }) => !this.numbering.reserve(text.slice(start, end)))
      .map((span) => ({ type: LITERAL, ...span }));
  }

  private hide(text: string, found: Finding[]) {
    this.knownAtFirstMasking ??= this.known.size;
    const findings = found.concat(this.known.find(text));
    this.refuseBlocked(findings);
    return this.replace(text, mergeOverlaps(findings));
  }

  private refuseBlocked(findings: Finding[]): void {
    const types = [...(this.rules?.blocked ?? [])].filter((type) => findings.some((it) => it.type === type));
    if (types.length === 0 || !this.blocks) return;
    const detail = `The org's policy blocks text that holds ${types.join(' or ')}. Remove it and try again.`;
    throw new Refusal('dlp_blocked', detail, { types });
  }

  private replace(text: string, apart: Finding[]) {
    let masked = '';
    let copied = 0;
    const findings = apart.map(({ type, start, end }): MaskFinding => {
      const mask = this.numbering.maskFor(text.slice(start, end), type);
      this.used.add(mask);
      masked += text.slice(copied, start) + mask;
      copied = end;
      return { type: typeOf(mask), start, end, mask };
    });
    return { text: masked + text.slice(copied), findings };
  }
}

/** The findings of a text that reach into a part of it, in the part's offsets. */
const within = (findings: Finding[], offset: number, length: number): Finding[] =>
  findings
    .map(({ type, start, end }) => ({ type, start: Math.max(start - offset, 0), end: Math.min(end - offset, length) }))
    .filter(({ start, end }) => start < end);
