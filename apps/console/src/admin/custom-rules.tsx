import { Input } from '../ui/form.js';
import { IconButton, PlusButton } from '../ui/icon.js';
import type { Rule } from './policy-fields.js';

interface Props {
  noun: string;
  hint: string;
  example: Rule;
  isMultiline?: boolean;
  rules: Rule[];
  /** The action of a rule's type. A new rule takes it once its type has been typed. */
  actionOf: (rule: Rule) => Rule['action'];
  onChange: (rules: Rule[]) => void;
}

export function CustomRules({ noun, hint, example, isMultiline, rules, actionOf, onChange }: Props) {
  const Text = isMultiline ? 'textarea' : 'input';
  return (
    <div className="stack tight">
      <div className="row spread">
        <div>
          <h3>Your own {noun}s</h3>
          <p className="small muted">{hint}</p>
        </div>
        <PlusButton text={`Add ${noun}`} onClick={() => onChange([...rules, { type: '', text: '' }])} />
      </div>
      {rules.map((rule, index) => (
        <div key={index} className="rule">
          <Input
            required
            // The style shows capitals. Changing the value itself would move the caret to its end.
            className="mono capitals"
            aria-label={`Type of ${noun} ${index + 1}`}
            placeholder={example.type}
            value={rule.type}
            onChange={(type) => onChange(rules.with(index, { ...rule, type }))}
            onBlur={() => onChange(rules.with(index, { ...rule, action: rule.action ?? actionOf(rule) }))}
          />
          <Text
            required
            className="mono"
            aria-label={`Text of ${noun} ${index + 1}`}
            placeholder={example.text}
            value={rule.text}
            onChange={({ target }) => onChange(rules.with(index, { ...rule, text: target.value }))}
          />
          <IconButton
            icon="trash"
            label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(rules.toSpliced(index, 1))}
          />
        </div>
      ))}
    </div>
  );
}
