const NAME = 'skillog.key';

export const savedKey = (): string | null => sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);

export function forgetKey(): void {
  sessionStorage.removeItem(NAME);
  localStorage.removeItem(NAME);
}

/** A key that is not remembered ends with its tab. */
export function saveKey(key: string, isRemembered: boolean): void {
  forgetKey();
  (isRemembered ? localStorage : sessionStorage).setItem(NAME, key);
}

export const replaceKey = (old: string, key: string): void => saveKey(key, localStorage.getItem(NAME) === old);
