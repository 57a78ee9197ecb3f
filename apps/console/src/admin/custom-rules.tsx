import { Input } from '../ui/form.js';
import { IconButton, PlusButton } from '../ui/icon.js';
import type { Rule } from './policy-fields.js';

interface Props {
  noun: string;
  hint: string;
  example: Rule;
  isMultiline?: boolean;
  rules: Rule[];
  onChange: (rules: Rule[]) => void;
}

export function CustomRules({ noun, hint, example, isMultiline, rules, onChange }: Props) {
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
            className="mono"
            aria-label={`Type of ${noun} ${index + 1}`}
            placeholder={example.type}
            value={rule.type}
            onChange={(type) => onChange(rules.with(index, { ...rule, type: type.toUpperCase() }))}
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
