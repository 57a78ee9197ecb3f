import { type DlpPolicy, Refusal, type SkillContent } from '#api';
import { defaultsOf, type OfferedSkill } from '#contract';
import { Masker, recognizedTypesOf } from '#dlp';
import type { OrgState, SkillRow } from '#domain';

/** A default whose JSON is longer than this is not shown, to save the LLM's context. */
const MAX_SHOWN_DEFAULT_LENGTH = 1000;

const listings = new WeakMap<SkillContent, { policy: DlpPolicy | undefined; listing: OfferedSkill }>();

/**
 * Returns a skill as lists of tools and MCP prompts show it. The result is the same object until
 * the skill or the org's masking policy changes.
 */
export function listingOf(org: OrgState, { slug, content }: SkillRow): OfferedSkill {
  const policy = org.get('dlpPolicy');
  const cached = listings.get(content);
  if (cached && cached.policy === policy && cached.listing.slug === slug) return cached.listing;
  const description = content.description || content.name || slug;
  const listing = { slug, description, contract: content, shownDefaults: shownDefaultsOf(content, policy) };
  listings.set(content, { policy, listing });
  return listing;
}

/** Returns the defaults that are safe to show to an LLM: short ones with nothing to mask. */
function shownDefaultsOf(content: SkillContent, policy: DlpPolicy | undefined): Map<string, unknown> {
  // Only a recognizer could tell whether a default holds a name, and a list does not wait for one.
  const mayHoldName = (json: string) => recognizedTypesOf(policy).length > 0 && json.includes('"');
  const defaults = [...defaultsOf(content)].filter(([, value]) => {
    const json = JSON.stringify(value);
    return json.length <= MAX_SHOWN_DEFAULT_LENGTH && !mayHoldName(json);
  });
  if (defaults.length === 0) return new Map();
  try {
    const masked = new Masker({ policy }).mask({ message: undefined, params: new Map(defaults) }).params;
    return new Map(defaults.filter(([name, value]) => JSON.stringify(value) === JSON.stringify(masked.get(name))));
  } catch (error) {
    if (error instanceof Refusal) return new Map();
    throw error;
  }
}

/** The limit is high, because a client without paging sees only the first page. */
const MAX_LIST_BYTES = 32 * 1024 * 1024;

const sizes = new WeakMap<SkillContent, number>();

/** The size of all of a skill's content but its template. */
export function bytesOf({ content }: SkillRow): number {
  const { name, description, inputSchema, defaultParams } = content;
  const size = sizes.get(content) ?? JSON.stringify([name, description, inputSchema, defaultParams]).length;
  sizes.set(content, size);
  return size;
}

/** The page bounds of a list that shows all of each skill but its template. */
export const listBounds = (limit: number) => ({ limit, bytesOf, maxBytes: MAX_LIST_BYTES });
