import { type DlpPolicy, Refusal, type SkillContent } from '#api';
import { defaultsOf, type OfferedSkill } from '#contract';
import { Masker, recognizedTypesOf } from '#dlp';
import type { OrgState, SkillRow } from '#domain';

/** As JSON. A longer default would only spend the model's context. */
const MAX_SHOWN_DEFAULT_LENGTH = 1000;

const offers = new WeakMap<SkillContent, { policy: DlpPolicy | undefined; offer: OfferedSkill }>();

/** A skill as tool definitions and prompt lists describe it. It is the same object until the skill or the policy changes. */
export function offerOf(org: OrgState, { slug, content }: SkillRow): OfferedSkill {
  const policy = org.get('dlpPolicy');
  const known = offers.get(content);
  if (known && known.policy === policy && known.offer.slug === slug) return known.offer;
  const description = content.description || content.name || slug;
  const offer = { slug, description, contract: content, shownDefaults: shownDefaultsOf(content, policy) };
  offers.set(content, { policy, offer });
  return offer;
}

/** The short defaults in which masking finds nothing. */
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
