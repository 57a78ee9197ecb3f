import { Injectable } from '@nestjs/common';
import { type Continuation, type Mask, refusalOf } from '#api';
import { Masker, Sealer } from '#dlp';
import type { Visit } from '../entrance.js';

/** Gives each request a masker under its org's policy, and seals what that found. */
@Injectable()
export class Masking {
  constructor(private readonly sealer: Sealer) {}

  begin({ org, caller }: Visit, sealed?: string | null): Masker {
    const policy = org.get('dlpPolicy');
    if (sealed == null) return new Masker({ policy });
    const { userId, originals } = this.sealer.open(org.id, sealed);
    // Continuing tells the caller whether a guessed value is among the originals.
    if (userId === caller.userId) return new Masker({ policy, previous: originals });
    throw refusalOf('invalid_request', [{ path: 'sealed', message: "is another user's; leave it out to start anew" }]);
  }

  /** A request that masks nothing hands its `sealed` on, so that a host can always keep the latest. */
  conclude({ org, caller }: Visit, masker: Masker, { sealed = null, reveal }: Continuation) {
    const { masks, originals } = masker;
    const isUnchanged = masks.length === 0 && sealed === null;
    return {
      masks: reveal ? masks.map((mask): Mask => ({ ...mask, value: originals.get(mask.mask) })) : masks,
      sealed: isUnchanged ? null : this.sealer.seal({ org: org.id, userId: caller.userId }, originals),
    };
  }
}
