// Agent Skills Discovery 0.2.0: https://github.com/cloudflare/agent-skills-discovery-rfc
import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { SKILL_MD, type SkillContent } from '#api';
import type { OrgState } from '#domain';
import { FileReader, type NamedContent, VersionCache } from '#files';
import { type Archive, listedDescription, whyAgentsMaySkip } from '#formats';
import { Archives } from './archives.js';

const SCHEMA = 'https://schemas.agentskills.io/discovery/0.2.0/schema.json';
/** In UTF-16 units, which is how the `skills` installer counts. It skips an entry that has more. */
const MAX_DESCRIPTION_LENGTH = 1024;
/** How many archives one request for an index works on at once. */
const CONCURRENCY = 4;

interface IndexEntry {
  name: string;
  type: 'archive';
  description: string;
  /** Relative to the index, so that it holds no token and suits any proxy. */
  url: string;
  digest: string;
}

export interface DiscoveryIndex {
  $schema: typeof SCHEMA;
  skills: IndexEntry[];
}

/** Turns skills into an index and the archives that it lists. It checks no access. */
@Injectable()
export class Discovery {
  private readonly digests = new VersionCache<Promise<string>>();
  private readonly servedContents = new VersionCache<Promise<SkillContent>>();

  constructor(
    private readonly files: FileReader,
    private readonly archives: Archives,
  ) {}

  async indexOf(org: OrgState, skills: readonly NamedContent[]): Promise<DiscoveryIndex> {
    const entries: IndexEntry[] = [];
    const remaining = skills.values();
    const work = async () => {
      for (const skill of remaining) entries.push(entryOf(skill, await this.digestOf(org, skill)));
    };
    await Promise.all(Array.from({ length: CONCURRENCY }, work));
    return { $schema: SCHEMA, skills: entries.sort((a, b) => (a.name < b.name ? -1 : 1)) };
  }

  /** The folder as an install writes it, except that installers must find SKILL.md by that name and be able to read it. */
  async archiveOf(org: OrgState, skill: NamedContent, requireAccess?: () => void): Promise<Archive> {
    const served = { slug: skill.slug, content: await this.servedContentOf(org, skill) };
    return this.archives.open(org, served, this.files.list(served), requireAccess);
  }

  private digestOf(org: OrgState, skill: NamedContent): Promise<string> {
    return this.digests.get(skill, () => this.archiveOf(org, skill).then(digestOfArchive));
  }

  /** Without `original`, SKILL.md is written from the skill. */
  private servedContentOf(org: OrgState, skill: NamedContent): Promise<SkillContent> {
    const { content } = skill;
    const { original } = content;
    if (!original) return Promise.resolve(content);
    return this.servedContents.get(skill, async () => {
      const maySkip = whyAgentsMaySkip(SKILL_MD, await this.files.readWhole(org, skill, original));
      return { ...content, original: maySkip ? null : { ...original, path: SKILL_MD } };
    });
  }
}

function entryOf({ slug, content }: NamedContent, digest: string): IndexEntry {
  // A cut between the two halves of a surrogate pair would leave half a character.
  const description = listedDescription(slug, content.description)
    .slice(0, MAX_DESCRIPTION_LENGTH)
    .replace(/\p{Cs}$/u, '');
  return { name: slug, type: 'archive', description, url: `${slug}.tar.gz`, digest };
}

async function digestOfArchive({ chunks }: Archive): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) hash.update(chunk);
  return `sha256:${hash.digest('hex')}`;
}
