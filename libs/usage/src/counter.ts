import { randomBytes } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { SideChange, SideStore } from '#log';
import { hourOf, keyOf, SKILLS_PER_PUT, stemOf } from './keys.js';
import { Tally } from './tally.js';

/** The parts that this process writes in one hour, encoded, by stem. */
const partsFor = (hour: number) => ({
  hour,
  writer: randomBytes(9).toString('base64url'),
  values: new Map<string, string>(),
});

/** Counts the calls of one process in memory, and reports them to the side store when it is flushed. */
export class Counter {
  /** The calls that are in no part yet, by org and skill id. */
  private unreported = new Map<string, Map<string, Tally>>();
  private parts = partsFor(0);
  /**
   * Parts that may or may not be stored. They are sent again unchanged, and later calls wait in `unreported`
   * meanwhile. So however long an outage lasts, only these can be too late for their hour's total.
   */
  private unconfirmed: SideChange[] = [];
  private flushing: Promise<void> = Promise.resolve();

  constructor(
    private readonly store: Pick<SideStore, 'put'>,
    private readonly now = Date.now,
  ) {}

  count(org: string, skill: { id: string; version: number }, workspace: string): void {
    let tallies = this.unreported.get(org);
    if (!tallies) this.unreported.set(org, (tallies = new Map<string, Tally>()));
    let tally = tallies.get(skill.id);
    if (!tally) tallies.set(skill.id, (tally = new Tally()));
    tally.count(skill.version, workspace, this.now());
  }

  /** Resolves once every call that was counted before is stored. If it rejects, the next flush makes up for it. */
  flush(): Promise<void> {
    const report = () => this.report();
    return (this.flushing = this.flushing.then(report, report));
  }

  private async report(): Promise<void> {
    await this.send();
    const now = this.now();
    if (hourOf(now) !== this.parts.hour) this.parts = partsFor(hourOf(now));
    const { hour, writer, values } = this.parts;
    const { unreported } = this;
    this.unreported = new Map();
    for (const [org, tallies] of unreported) {
      for (const [skillId, tally] of tallies) {
        const stem = stemOf(org, skillId);
        const earlier = values.get(stem);
        const value = (earlier === undefined ? tally : tally.add(earlier, now)).encode();
        values.set(stem, value);
        if (this.unconfirmed.push({ key: keyOf(stem, hour, writer), value }) % SKILLS_PER_PUT === 0)
          await setImmediate();
      }
    }
    // Neighbouring keys share pages of the embedded store, so in this order each put writes only a few.
    this.unconfirmed.sort((a, b) => (a.key < b.key ? -1 : 1));
    await this.send();
  }

  private async send(): Promise<void> {
    while (this.unconfirmed.length > 0) {
      await this.store.put(this.unconfirmed.slice(0, SKILLS_PER_PUT));
      this.unconfirmed.splice(0, SKILLS_PER_PUT);
      await setImmediate();
    }
  }
}
