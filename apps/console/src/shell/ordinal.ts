/** Whether a part of an address is a version or a `seq`. `Number` would also take `2.0`, `0x2` and `1e1`. */
export const isOrdinal = (text: string): boolean => /^[1-9]\d{0,14}$/.test(text);
