import type { ListResourcesResult, ReadResourceResult } from '@modelcontextprotocol/server';
import { type Skill, SKILL_LIMITS } from '@modelcontextprotocol/server/ext/skills';
import mime from 'mime';
import { type FileEntry, Refusal, SKILL_MD } from '#api';
import { isForPeopleOnly } from '#call';
import type { CallableSkills, OrgState, SkillRow } from '#domain';
import { type FileReader, textOf } from '#files';
import { pageOf } from '#http';
import { deprecationMetaOf } from './prompts.js';
import type { Reserve } from './read-limit.js';
import type { Manifest, SkillManifests } from './skill-manifests.js';

export const URI_TEMPLATE = 'skill://{slug}/{+path}';

/** The official client follows at most 64 pages. */
const PAGE = { limit: 500, maxBytes: 2 * 2 ** 20, bytesOf: entryBytesOf };

/** A larger file is sent as a blob. As text in JSON, it could take three times the memory. */
const MAX_TEXT_BYTES = 2 ** 20;
/** JSON spends six characters on each of these, so a file that has one is sent as a blob. */
const CONTROL_CHARACTER = /[^\t\n\r -\uffff]/;
const TEXT_TYPE = /^text\/|[/+](json|xml|javascript|toml|x-sh|x-sql)$/;

interface Served {
  skill: SkillRow;
  manifest: Manifest;
}

/** One caller's skills in one workspace, as MCP's skills extension (SEP-2640) serves them. */
export class SkillResources {
  constructor(
    private readonly files: FileReader,
    private readonly manifests: SkillManifests,
    private readonly org: OrgState,
    private readonly skills: CallableSkills,
    private readonly reserve: Reserve,
  ) {}

  async list(cursor: string | undefined): Promise<{ skills: Skill[]; nextCursor?: string }> {
    const { served, ...next } = await this.page(this.skills.all(), cursor);
    return { skills: served.map(entryOf), ...next };
  }

  /**
   * Lists each SKILL.md for clients without the extension. They would not heed the flag that keeps
   * a skill from LLMs, so such a skill is left out.
   */
  async listResources(cursor: string | undefined): Promise<ListResourcesResult> {
    const offered = this.skills.all().filter(({ content }) => !isForPeopleOnly(content));
    const { served, ...next } = await this.page(offered, cursor);
    const resources = served.map(({ skill: { slug }, manifest: { frontmatter, size } }) => {
      const { name, description } = frontmatter;
      return { uri: uriOf(slug, SKILL_MD), name, description, mimeType: 'text/markdown', size };
    });
    return { resources, ...next };
  }

  async get(uri: string): Promise<{ skill: Skill; _meta?: Record<string, unknown> }> {
    const { skill, file } = this.locate(uri);
    if (file.path !== SKILL_MD) throw new Refusal('not_found', `A skill's URI is ${uriOf(skill.slug, SKILL_MD)}.`);
    await this.reserve(entryBytesOf(skill));
    return { skill: entryOf({ skill, manifest: await this.requireManifest(skill) }), _meta: deprecationMetaOf(skill) };
  }

  async read(uri: string): Promise<ReadResourceResult> {
    const { skill, file } = this.locate(uri);
    await this.reserve(file.size);
    const manifest = await this.requireManifest(skill);
    const bytes = await (file.path === SKILL_MD
      ? this.manifests.read(this.org, skill, manifest)
      : this.files.readWhole(this.org, skill, file));
    return {
      contents: [{ uri: uriOf(skill.slug, file.path), ...contentOf(file.path, bytes) }],
      _meta: deprecationMetaOf(skill),
    };
  }

  private async page(skills: SkillRow[], cursor: string | undefined) {
    const { items, next } = pageOf(skills, { cursor }, ({ slug }) => slug, PAGE);
    await this.reserve(items.reduce((sum, skill) => sum + entryBytesOf(skill), 0));
    const served: Served[] = [];
    for (const skill of items) {
      const manifest = await this.manifests.of(this.org, skill);
      if (manifest && isWithinLimits(skill, manifest)) served.push({ skill, manifest });
    }
    return { served, ...(next !== null && { nextCursor: next }) };
  }

  /** A skill has one URI, so none of the other names that call it is accepted. */
  private locate(uri: string): { skill: SkillRow; file: FileEntry } {
    const [, slug = '', encoded = ''] = /^skill:\/\/([^/]+)\/([^?#]+)/.exec(uri) ?? [];
    const [skill, path] = [this.skills.resolve(slug), decoded(encoded)];
    const file = skill?.slug === slug && this.files.find(skill, path);
    if (file) return { skill, file: { ...file, path } };
    throw new Refusal('not_found', 'No skill or file is served to you at this URI. See yours with skills/list.');
  }

  private async requireManifest(skill: SkillRow): Promise<Manifest> {
    const manifest = await this.manifests.of(this.org, skill);
    if (manifest && isWithinLimits(skill, manifest)) return manifest;
    const reason = manifest
      ? `allows a skill ${SKILL_LIMITS.files} files and ${SKILL_LIMITS.bytes / 2 ** 20} MiB, and this one has more`
      : "cannot carry this skill's front matter";
    throw new Refusal('not_found', `MCP ${reason}. Install it instead: skillog install ${skill.slug}`);
  }
}

const uriOf = (slug: string, path: string) => `skill://${slug}/${path.split('/').map(encodeURIComponent).join('/')}`;

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function isWithinLimits({ content: { files = [] } }: SkillRow, manifest: Manifest): boolean {
  const bytes = files.reduce((sum, { size }) => sum + size, manifest.size);
  return files.length + 1 <= SKILL_LIMITS.files && bytes <= SKILL_LIMITS.bytes;
}

function entryOf({ skill: { slug, content }, manifest }: Served): Skill {
  const files = [{ ...manifest, path: SKILL_MD }, ...(content.files ?? [])];
  return {
    uri: uriOf(slug, SKILL_MD),
    frontmatter: manifest.frontmatter,
    resources: files.map(({ path, sha256, size }) => ({ uri: uriOf(slug, path), digest: `sha256:${sha256}`, size })),
  };
}

/** About the size of a skill's entry, which is known before its SKILL.md is read. */
function entryBytesOf({ slug, content: { description, frontMatter, files = [] } }: SkillRow): number {
  const paths = [SKILL_MD, ...files.slice(0, SKILL_LIMITS.files).map(({ path }) => path)];
  const head = Buffer.byteLength(JSON.stringify([description, frontMatter]));
  const digestAndSize = 110;
  return paths.reduce((sum, path) => sum + uriOf(slug, path).length + digestAndSize, head);
}

/** A name can mislead: `.ts` is registered for video. So text never gets a type of binary data. */
function contentOf(path: string, bytes: Buffer) {
  const type = mime.getType(path);
  const text = bytes.length <= MAX_TEXT_BYTES ? textOf(bytes) : undefined;
  if (text === undefined || CONTROL_CHARACTER.test(text)) {
    return { mimeType: type ?? 'application/octet-stream', blob: bytes.toString('base64') };
  }
  return { mimeType: type !== null && TEXT_TYPE.test(type) ? type : 'text/plain', text };
}
