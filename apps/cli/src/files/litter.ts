// Names the files and folders that an operating system or an interpreter writes by itself.

const LITTER = [
  // macOS: Finder's view settings, a folder's icon, and attributes on a disk that has no place for them.
  /^(\.DS_Store|Icon\r|\._.+)$/,
  // Windows: Explorer's thumbnails and settings, and the mark of a download once it is copied to Linux.
  /^(Thumbs\.db|desktop\.ini|.+:Zone\.Identifier)$/i,
  // Python: compiled modules.
  /^__pycache__$/,
];

/** Whether one file or folder name, not a path, is such litter. What a litter folder holds is litter too. */
export const isLitter = (name: string): boolean => LITTER.some((pattern) => pattern.test(name));
