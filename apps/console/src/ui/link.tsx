import type { ComponentProps, MouseEvent } from 'react';
import { navigate } from '../shell/navigation.js';

export function Link({ to, isCurrent, ...rest }: { to: string; isCurrent?: boolean } & ComponentProps<'a'>) {
  function follow(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  }
  return <a href={to} aria-current={isCurrent ? 'page' : undefined} onClick={follow} {...rest} />;
}
