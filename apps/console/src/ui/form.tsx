import { cloneElement, type ComponentProps, type ReactElement, type ReactNode, useId } from 'react';

export function Form({ onSubmit, ...rest }: { onSubmit: () => void } & Omit<ComponentProps<'form'>, 'onSubmit'>) {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit();
      }}
    />
  );
}

export function Field({
  label,
  hint,
  children,
}: {
  label: string;
  hint?: ReactNode;
  children: ReactElement<ComponentProps<'input'>>;
}) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="small muted">
          {hint}
        </p>
      )}
    </div>
  );
}

type Control<Tag extends 'input' | 'select', Props> = Props & Omit<ComponentProps<Tag>, keyof Props>;

export function Input({ onChange, ...rest }: Control<'input', { onChange: (text: string) => void }>) {
  return <input autoComplete="off" {...rest} onChange={(event) => onChange(event.target.value)} />;
}

/** An option is its value, or its value and its text. */
export function Select<T extends string>({
  options,
  onChange,
  ...rest
}: Control<'select', { options: readonly (T | readonly [T, string])[]; onChange: (value: T) => void }>) {
  return (
    <select {...rest} onChange={(event) => onChange(event.target.value as T)}>
      {options.map((option) => {
        const [value, text] = typeof option === 'string' ? [option, option] : option;
        return (
          <option key={value} value={value}>
            {text}
          </option>
        );
      })}
    </select>
  );
}

export function Checkbox({
  label,
  onChange,
  ...rest
}: Control<'input', { label?: string; onChange: (isOn: boolean) => void }>) {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}
