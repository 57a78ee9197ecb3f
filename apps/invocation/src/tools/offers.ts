import { type DlpPolicy, Refusal, type SkillContent } from '#api';
import { defaultsOf, type OfferedSkill } from '#contract';
import { Masker } from '#dlp';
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

/** Those that a call would put into its prompt unchanged. */
function shownDefaultsOf(content: SkillContent, policy: DlpPolicy | undefined): Map<string, unknown> {
  const defaults = defaultsOf(content);
  if (defaults.size === 0) return new Map();
  try {
    const masked = new Masker({ policy }).mask({ message: undefined, params: defaults }).params;
    return new Map(
      [...defaults].filter(([name, value]) => {
        const text = JSON.stringify(value);
        return text.length <= MAX_SHOWN_DEFAULT_LENGTH && text === JSON.stringify(masked.get(name));
      }),
    );
  } catch (error) {
    if (error instanceof Refusal) return new Map();
    throw error;
  }
}
