import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Refusal, type SavedSkill, type SkillPatch } from '#api';
import { allFilesOf } from '#call';
import * as domain from '#domain';
import { sentFilesOf } from '#http';
import type { MemberContext } from '../access/request-context.js';
import { WriteLimit } from '../journal/write-limit.js';
import { save } from '../skills/save.js';
import { checkForSecrets, checkOriginal } from './check-files.js';

/** An erasure can remove a file between its storing and the write that needs it. */
const MAX_ATTEMPTS = 3;

type Decide = (context: domain.CommandContext) => domain.NewEvent<domain.VersionEventType>[];

/** Stops a write that has passed every check, but whose files the journal does not hold yet. */
class FilesMissing extends Refusal {
  constructor(readonly contents: domain.FileContents) {
    super('unavailable', 'A file was erased while it was being stored, and nothing changed. Try again.');
  }
}

/**
 * Saves a skill together with the files that came in its request. The write is decided first, so a
 * refused one stores no file. Then the files go into the journal, and the version last, so an upload
 * that is cut short leaves no version with a file missing.
 */
@Injectable()
export class Uploads {
  constructor(
    private readonly capacity: domain.Capacity,
    private readonly writeLimit: WriteLimit,
  ) {}

  async save(ctx: MemberContext, id: string, body: SkillPatch, decide: Decide): Promise<SavedSkill> {
    const sent = sentFilesOf(ctx.exchange.request);
    if (!body.allowSecrets) await checkForSecrets(domain.filesNewIn(body, visibleContent(ctx, id)), sent);
    for (let attempt = 1; ; attempt++) {
      try {
        return await save(ctx, id, (context) => this.requireFiles(context, decide(context), sent));
      } catch (error) {
        if (!(error instanceof FilesMissing) || attempt === MAX_ATTEMPTS) throw error;
        while (await ctx.writePart(({ org }) => domain.storeParts(org, error.contents)));
      }
    }
  }

  private requireFiles(context: domain.CommandContext, events: ReturnType<Decide>, sent: domain.FileContents) {
    const { org, caller, time } = context;
    for (const event of events) {
      const { data, text } = event;
      const before = org.get('skills', data.skillId)?.content;
      domain.requireSent(domain.filesNewIn(text, before), sent);
      if (!isDeepStrictEqual(text.original, before?.original)) checkOriginal(data.slug, text, sent);
      const missingBytes = domain.missingBytesOf(org, text);
      if (missingBytes === 0) continue;
      this.capacity.require(org, [{ ...event, seq: org.seq + 1, time, actor: caller.userId }], missingBytes);
      this.writeLimit.requireForFiles(org.id, caller.userId, missingBytes);
      const listed = new Set(allFilesOf(text).map(({ sha256 }) => sha256));
      throw new FilesMissing(new Map([...sent].filter(([sha256]) => listed.has(sha256))));
    }
    return events;
  }
}

function visibleContent({ org, caller }: MemberContext, id: string) {
  const skill = org.get('skills', id);
  return skill && domain.canSee(org, caller, skill) ? skill.content : undefined;
}
