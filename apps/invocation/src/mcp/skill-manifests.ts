// The skills extension calls a skill's SKILL.md its manifest. It must follow the Agent Skills
// specification, and a client refuses a whole list for one entry that does not. The official
// client also reads only a part of YAML. Skillog accepts more, so a SKILL.md that falls short is
// served with its front matter mended.
import { hash } from 'node:crypto';
import { SkillCatalogError, skillEntry, type SkillFrontmatter } from '@modelcontextprotocol/server/ext/skills';
import { SKILL_MD } from '#api';
import { isObject } from '#contract';
import type { OrgState } from '#domain';
import { type FileReader, type NamedContent, VersionCache } from '#files';
import { agentFrontMatterOf, writeDocument } from '#formats';

const MAX_COMPATIBILITY_CHARACTERS = 500;

export interface Manifest {
  frontmatter: SkillFrontmatter;
  size: number;
  sha256: string;
  /** False if it is the very file that an install writes. */
  isMended: boolean;
}

/** Finds out how each version's SKILL.md is served. It reads the file once, and keeps no body. */
export class SkillManifests {
  private readonly known = new VersionCache<Promise<Manifest | undefined>>();

  constructor(private readonly files: FileReader) {}

  /** Gives undefined if the front matter cannot be mended, as when it has the key `__proto__`. */
  of(org: OrgState, skill: NamedContent): Promise<Manifest | undefined> {
    return this.known.get(skill, () => this.inspect(org, skill));
  }

  async read(org: OrgState, skill: NamedContent, { isMended }: Pick<Manifest, 'isMended'>): Promise<Buffer> {
    const installed = isMended ? undefined : this.files.find(skill, SKILL_MD);
    return installed ? this.files.readWhole(org, skill, installed) : Buffer.from(mendedSkillMd(skill));
  }

  private async inspect(org: OrgState, skill: NamedContent): Promise<Manifest | undefined> {
    for (const isMended of [false, true]) {
      const bytes = await this.read(org, skill, { isMended });
      try {
        const { frontmatter } = await skillEntry(skill.slug, { [SKILL_MD]: bytes });
        // The values are copied, because a slice of a string keeps the whole of it in memory.
        return {
          frontmatter: structuredClone(frontmatter),
          size: bytes.length,
          sha256: hash('sha256', bytes),
          isMended,
        };
      } catch (error) {
        if (!(error instanceof SkillCatalogError)) throw error;
      }
    }
    return undefined;
  }
}

function mendedSkillMd({ slug, content }: NamedContent): string {
  const fields = agentFrontMatterOf(slug, content);
  const { compatibility, metadata } = fields;
  // A field that is undefined is left out.
  const mended = {
    ...fields,
    compatibility: compatibility ? shortened(asText(compatibility), MAX_COMPATIBILITY_CHARACTERS) : undefined,
    metadata: isObject(metadata)
      ? Object.fromEntries(Object.entries(metadata).map(([key, value]) => [key, asText(value)]))
      : undefined,
  };
  return writeDocument(mended, content);
}

const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

function shortened(text: string, max: number): string {
  const characters = Array.from(text);
  return characters.length <= max ? text : `${characters.slice(0, max - 1).join('')}…`;
}
