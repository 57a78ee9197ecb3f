import {
  cloneElement,
  type ComponentProps,
  type ReactElement,
  type ReactNode,
  useEffect,
  useId,
  useState,
} from 'react';
import { pageParams, setQuery, useQueryParams } from '../shell/navigation.js';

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

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children: ReactElement<ComponentProps<'input'>>;
}

export function Field({ label, hint, children }: FieldProps) {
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

/** A value, or a pair of a value and its label. */
type Option<T extends string = string> = T | readonly [T, string];
type SelectProps<T extends string> = Control<'select', { options: readonly Option<T>[]; onChange: (value: T) => void }>;

export function Select<T extends string>({ options, onChange, ...rest }: SelectProps<T>) {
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

type CheckboxProps = Control<'input', { label?: string; onChange: (isOn: boolean) => void }>;

export function Checkbox({ label, onChange, ...rest }: CheckboxProps) {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}

/** A search field whose text is kept in the URL, as the query parameter `name`. */
export function SearchBox({ name, label, placeholder }: { name: string; label: string; placeholder: string }) {
  const query = useQueryParams();
  return (
    <Input
      type="search"
      className="grow"
      aria-label={label}
      placeholder={placeholder}
      value={query(name)}
      onChange={(text) => setQuery({ [name]: text })}
    />
  );
}

/** The text of the `SearchBox` with this `name` once the typing has paused, or undefined if it is empty. */
export function useSearchText(name: string): string | undefined {
  const text = useQueryParams()(name).trim();
  const paused = useDebounced(text);
  // Typing leads to the first page. A later page comes from Back, and must be read with its own search.
  return (pageParams().length > 0 ? text : paused) || undefined;
}

/** The same for a search that takes a slug, with or without its slash. */
export const useSlugSearch = (name: string): string | undefined => useSearchText(name)?.replace(/^\//, '') || undefined;

/** A menu whose choice is kept in the URL, as the parameter `name`. `all` is the empty choice. */
export function Filter(props: { name: string; label: string; all: string; options: readonly Option[] }) {
  const { name, label, all, options } = props;
  const query = useQueryParams();
  const choose = (value: string) => setQuery({ [name]: value });
  return <Select aria-label={label} value={query(name)} options={[['', all], ...options]} onChange={choose} />;
}

export const DEBOUNCE_MS = 200;

/** Returns `text` once it has stopped changing for `DEBOUNCE_MS`. */
export function useDebounced(text: string): string {
  const [debounced, setDebounced] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(text), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return debounced;
}

/** Splits a list that a user typed, such as `US, DE` or `US DE`. */
export const splitList = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);
