import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { type FileEntry, Refusal, type SavedSkill, type SkillPatch, type Warning } from '#api';
import * as domain from '#domain';
import { sentFilesOf } from '#http';
import type { MemberContext } from '../access/request-context.js';
import { WriteLimit } from '../journal/write-limit.js';
import { save } from '../skills/save.js';
import { checkForSecrets, checkOriginal } from './check-files.js';

/** An erasure can remove a file between its storing and the write that needs it. */
const MAX_ATTEMPTS = 3;

type Decide = (context: domain.CommandContext) => domain.NewEvent[];

/** Not a failure: it stops a write that has passed its checks, so that its new files are dealt with first. */
class FilesPending extends Error {
  constructor(readonly files: FileEntry[]) {
    super('The files of this write are not yet checked and stored');
  }
}

/**
 * Saves a skill together with the files that came in its request. The write is decided first, so a
 * refused one costs no search for secrets, and stores no file. Then the files are searched and go into
 * the journal. The write is decided again and stored last, so an upload that is cut short leaves no
 * version with a file missing.
 */
@Injectable()
export class Uploads {
  constructor(
    private readonly capacity: domain.Capacity,
    private readonly writeLimit: WriteLimit,
  ) {}

  async save(ctx: MemberContext, id: string, body: SkillPatch, decide: Decide): Promise<SavedSkill> {
    const sent = sentFilesOf(ctx.exchange.request);
    const checked = new Set<string>();
    const warnings: Warning[] = [];
    for (let attempt = 1; attempt <= MAX_ATTEMPTS; attempt++) {
      try {
        const saved = await save(ctx, id, (context) => this.requireFiles(context, decide(context), sent, checked));
        return { ...saved, warnings: [...saved.warnings, ...warnings] };
      } catch (error) {
        if (!(error instanceof FilesPending)) throw error;
        const unchecked = error.files.filter(({ sha256 }) => !checked.has(sha256));
        if (!body.allowSecrets) warnings.push(...(await checkForSecrets(unchecked, sent)));
        for (const { sha256 } of unchecked) checked.add(sha256);
        const contents = new Map([...sent].filter(([sha256]) => checked.has(sha256)));
        while (await ctx.writePart(({ org }) => domain.storeParts(org, contents)));
      }
    }
    throw new Refusal('unavailable', 'A file was erased while it was being stored, and nothing changed. Try again.');
  }

  /** Returns the events once each file that is new in them is among the `checked` hashes, and stored. */
  private requireFiles(
    { org, caller, time }: domain.CommandContext,
    events: ReturnType<Decide>,
    sent: domain.FileContents,
    checked: ReadonlySet<string>,
  ) {
    for (const event of events.filter(domain.isVersionEvent)) {
      const { data, text } = event;
      const before = org.get('skills', data.skillId)?.content;
      const files = domain.filesNewIn(text, before);
      domain.requireSent(files, sent);
      if (!isDeepStrictEqual(text.original, before?.original)) checkOriginal(data.slug, text, sent);
      const missingBytes = domain.missingBytesOf(org, text);
      if (missingBytes === 0 && files.every(({ sha256 }) => checked.has(sha256))) continue;
      this.capacity.require(org, [{ ...event, seq: org.seq + 1, time, actor: caller.userId }]);
      this.writeLimit.requireForFiles(org.id, caller.userId, missingBytes);
      throw new FilesPending(files);
    }
    return events;
  }
}
