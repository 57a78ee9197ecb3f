import { setImmediate } from 'node:timers/promises';
import type { SideChange, SideStore, SideView } from '#log';
import { hourOf, keyOf, parseKey, PREFIX, SKILLS_PER_PUT, stemOf, TOTAL } from './keys.js';
import { Tally } from './tally.js';

/** A part joins the total when its hour is this many before the present one, so it has a whole hour to arrive late. */
const CLOSED_AFTER_HOURS = 2;

/** Sums what all processes have reported. */
export class Totals {
  private readonly keysByStem = new Map<string, Set<string>>();
  private readonly view: SideView;

  constructor(
    private readonly store: Pick<SideStore, 'put' | 'follow'>,
    private readonly now = Date.now,
  ) {
    this.view = store.follow(PREFIX, (change) => this.index(change));
  }

  /** Rejects if the side store cannot be read. */
  async of(org: string, skillId: string): Promise<Tally> {
    await this.view.catchUp();
    const { total, parts } = this.entriesOf(stemOf(org, skillId));
    return this.sum([...total, ...parts]);
  }

  /**
   * Replaces the parts of closed hours with a total, so that storage does not grow with time or with the number of
   * processes that have run. Any number of registries may do so at once, or stop halfway: a total is named by its hour,
   * all compute the same one for that hour, and it is stored before what it replaces is deleted.
   */
  async merge(): Promise<void> {
    const stems = [...this.keysByStem.keys()];
    while (stems.length > 0) {
      await this.view.catchUp();
      const changes = stems.splice(0, SKILLS_PER_PUT).flatMap((stem) => this.mergeOf(stem));
      if (changes.length > 0) await this.store.put(changes);
      await setImmediate();
    }
  }

  private mergeOf(stem: string): SideChange[] {
    const { total, parts, replaced } = this.entriesOf(stem);
    const closed = parts.filter(({ hour }) => hour <= hourOf(this.now()) - CLOSED_AFTER_HOURS);
    const deletionOf = ({ key }: { key: string }) => ({ key, value: null });
    if (closed.length === 0) return replaced.map(deletionOf);
    const lastHour = closed.reduce((last, { hour }) => Math.max(last, hour), 0);
    const merged = [...total, ...closed];
    const newTotal = { key: keyOf(stem, lastHour, TOTAL), value: this.sum(merged).encode() };
    return [...replaced.map(deletionOf), newTotal, ...merged.map(deletionOf)];
  }

  /** A skill's newest total, if any, the parts that this lacks, and the entries that it has replaced. */
  private entriesOf(stem: string) {
    const entries = Array.from(this.keysByStem.get(stem) ?? [], (key) => ({ key, ...parseKey(key) }));
    const total = entries
      .filter(({ isTotal }) => isTotal)
      .sort((a, b) => b.hour - a.hour)
      .slice(0, 1);
    // A total that a wrong clock dated in the future must not hide every call until then.
    const lastHour = total.find(({ hour }) => hour <= hourOf(this.now()))?.hour ?? -1;
    const isPart = ({ isTotal, hour }: (typeof entries)[number]) => !isTotal && hour > lastHour;
    const replaced = entries.filter((entry) => entry !== total[0] && !isPart(entry));
    return { total, parts: entries.filter(isPart), replaced };
  }

  private sum(entries: { key: string }[]): Tally {
    return entries.reduce((sum, { key }) => sum.add(this.view.values.get(key) ?? '', this.now()), new Tally());
  }

  private index({ key, value }: SideChange): void {
    const { stem } = parseKey(key);
    const keys = this.keysByStem.get(stem) ?? new Set();
    if (value === null) keys.delete(key);
    else keys.add(key);
    if (keys.size === 0) this.keysByStem.delete(stem);
    else this.keysByStem.set(stem, keys);
  }
}
