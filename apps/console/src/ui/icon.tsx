import type { ComponentProps } from 'react';

const PATHS = {
  alert: 'M12 4 3 20h18ZM12 10v4M12 17v.1',
  check: 'm5 13 4 4L19 7',
  chevron: 'm9 6 6 6-6 6',
  clock: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM12 7v5l3 2',
  close: 'M6 6l12 12M18 6 6 18',
  copy: 'M9 9h11v11H9ZM5 15H4V4h11v1',
  download: 'M12 4v11m-5-4 5 5 5-5M5 20h14',
  file: 'M6 3h8l4 4v14H6ZM14 3v4h4',
  folder: 'M3 6h6l2 2h10v11H3Z',
  global: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18ZM3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18',
  layers: 'm12 4 9 5-9 5-9-5ZM3 15l9 5 9-5',
  leave: 'M10 4H5v16h5M10 12h10m-4-4 4 4-4 4',
  personal: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8ZM5 21c0-7 14-7 14 0',
  play: 'M7 5v14l12-7Z',
  plus: 'M12 5v14M5 12h14',
  search: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14ZM16 16l5 5',
  slash: 'M15 4 9 20',
  terminal: 'm5 7 5 5-5 5M13 17h6',
  theme: 'M20 14A8.5 8.5 0 1 1 10 4a7 7 0 0 0 10 10Z',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  workspace: 'M4 4h6v6H4ZM14 4h6v6h-6ZM4 14h6v6H4ZM14 14h6v6h-6Z',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

export function PlusButton({ text, ...rest }: { text: string } & ComponentProps<'button'>) {
  return (
    <button type="button" {...rest}>
      <Icon name="plus" />
      {text}
    </button>
  );
}

export function IconButton({ icon, label, ...rest }: { icon: IconName; label: string } & ComponentProps<'button'>) {
  return (
    <button type="button" className="quiet square" aria-label={label} title={label} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
