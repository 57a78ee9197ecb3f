// The rules for the names that people choose. Each `_RULE` completes the sentence "It must be …".

/** Skills, orgs and workspaces are all named by slugs, such as `code-review`. */
export const SLUG_PATTERN = /^[a-z0-9]+(?:-[a-z0-9]+)*$/;
export const MAX_SLUG_LENGTH = 64;
export const SLUG_RULE = `lower-case letters and digits in groups joined by single hyphens, at most ${MAX_SLUG_LENGTH} characters`;

export const isSlug = (text: string): boolean => text.length <= MAX_SLUG_LENGTH && SLUG_PATTERN.test(text);

/** A label names one version of a skill, as `live` or `v1.2` does. */
export const LABEL_PATTERN = /^[a-z0-9]+(?:[-_.][a-z0-9]+)*$/;
export const LABEL_RULE = `lower-case letters and digits in groups joined by "-", "_" or ".", at most ${MAX_SLUG_LENGTH} characters`;

export const isLabel = (text: string): boolean => text.length <= MAX_SLUG_LENGTH && LABEL_PATTERN.test(text);

export const MAX_USER_ID_LENGTH = 254;
export const USER_ID_RULE = `1 to ${MAX_USER_ID_LENGTH} characters, with no control character and no space at either end`;

/** A user id must survive a header and a URL path, where `.` and `..` would be resolved away. */
export function isUserId(text: string): boolean {
  return text.length <= MAX_USER_ID_LENGTH && text === text.trim() && !/^\.{0,2}$|[\p{Cc}\p{Cs}]/u.test(text);
}
