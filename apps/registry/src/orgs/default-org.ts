import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Tier } from '#api';
import { DEFAULT_ORG, ensureStarterOrg, FreshKey } from '#domain';
import { systemCommand } from '../journal/command.js';
import { Replica } from '../journal/replica.js';
import { Writer } from '../journal/writer.js';

/** Creates the org `default` when a server starts. */
@Injectable()
export class DefaultOrg {
  constructor(
    private readonly replica: Replica,
    private readonly writer: Writer,
  ) {}

  async isJournalEmpty(): Promise<boolean> {
    return (await this.replica.everyOrg()).length === 0;
  }

  /**
   * Creates the org if it does not exist and there is a key for it, and sets its tier if one is
   * given. It never adds a key to an existing org, or a restart would bring a revoked one back.
   * Returns whether the key works.
   */
  async ensure(adminKey: string | undefined, tier: Tier | undefined): Promise<boolean> {
    // A halted org takes no command, and must not keep the others from being served.
    if ((await this.replica.current(DEFAULT_ORG)).get('status')) return false;
    const key = adminKey === undefined ? undefined : new FreshKey(adminKey).digest;
    const { result } = await this.writer.execute(
      systemCommand(
        DEFAULT_ORG,
        (org, time) => ensureStarterOrg(org, time, { tier, key, exampleId: randomUUID() }),
        (_, org) => key !== undefined && org.keyWithHash(key.hash) !== undefined,
      ),
    );
    return result;
  }
}
