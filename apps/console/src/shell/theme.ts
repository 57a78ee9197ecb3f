const NAME = 'skillog.theme';
const root = document.documentElement;

export function applySavedTheme(): void {
  const theme = localStorage.getItem(NAME);
  if (theme === null) delete root.dataset.theme;
  else root.dataset.theme = theme;
}

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  if (next === system) localStorage.removeItem(NAME);
  else localStorage.setItem(NAME, next);
  applySavedTheme();
}
