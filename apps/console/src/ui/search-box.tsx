import { setQuery, useAddress } from '../shell/navigation.js';
import { Input } from './form.js';

/** Its text lives in the address, as the query parameter `name`. */
export function SearchBox({ name, label, placeholder }: { name: string; label: string; placeholder: string }) {
  return (
    <Input
      type="search"
      className="grow"
      aria-label={label}
      placeholder={placeholder}
      value={useAddress().query(name)}
      onChange={(text) => setQuery({ [name]: text })}
    />
  );
}
