import { parametersOf, textOf } from '../editor/parameters.js';
import { ScopeBadge } from '../skills/badges.js';
import { useVersion } from '../skills/drafts.js';
import type { Row } from './use-completions.js';

/** Says which version a command calls, and lists that version's parameters. */
export function ParameterHints({ row: { skill, version } }: { row: Row }) {
  // The palette has only the version that a command without a label gets.
  const isInPalette = version === skill.version;
  const other = useVersion(skill.id, version, !isInPalette);
  const content = isInPalette ? skill : other.data;
  return (
    <>
      <span className="badge">v{version}</span>
      <ScopeBadge skill={skill} />
      {content &&
        parametersOf(content).map(({ name, type, defaultValue, description, isRequired }) => (
          <code key={name} className="clipped" title={description}>
            {name}={textOf(defaultValue) || `‹${type || 'value'}›`}
            {isRequired && defaultValue === undefined && ' (required)'}
          </code>
        ))}
    </>
  );
}
