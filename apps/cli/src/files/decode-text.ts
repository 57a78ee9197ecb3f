/** Windows PowerShell's `>` and Notepad's "Unicode" write these. */
const ENCODING_OF_MARK: Partial<Record<string, string>> = { fffe: 'utf-16le', feff: 'utf-16be' };

/**
 * UTF-8, or UTF-16 with a byte-order mark; the mark is dropped. Undefined for anything else. UTF-16 without a mark can
 * be valid UTF-8, and shows only by its NULs.
 */
export function decodeText(bytes: Buffer): string | undefined {
  const encoding = ENCODING_OF_MARK[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}
