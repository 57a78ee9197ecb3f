const STORAGE_KEY = 'skillog.theme';
const root = document.documentElement;

export function applySavedTheme(): void {
  const theme = localStorage.getItem(STORAGE_KEY);
  if (theme === null) delete root.dataset.theme;
  else root.dataset.theme = theme;
}

/** Toggles light and dark. Choosing the system's theme clears the saved choice. */
export function switchTheme(): void {
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const next = (root.dataset.theme ?? system) === 'dark' ? 'light' : 'dark';
  if (next === system) localStorage.removeItem(STORAGE_KEY);
  else localStorage.setItem(STORAGE_KEY, next);
  applySavedTheme();
}
