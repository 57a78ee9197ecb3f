import { useMutation, useQuery } from '@tanstack/react-query';
import { memo, type ReactNode } from 'react';
import type { FileEntry } from '#client';
import { saveToDisk } from '../ui/download.js';
import { IconButton } from '../ui/icon.js';
import { Empty } from '../ui/layout.js';
import { ErrorNotice, QueryResult } from '../ui/queries.js';
import { CopyButton, formatSize, pluralize, withVisibleControls } from '../ui/text.js';

/** A larger file is not fetched until the user downloads it. */
const MAX_SHOWN_BYTES = 2 ** 20;
const MAX_SHOWN_LINES = 20_000;

/** A file's text, or null unless it is UTF-8, or UTF-16 with a byte order mark. A NUL marks it as binary. */
async function textOf(blob: Blob): Promise<string | null> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()] ?? 'utf-8';
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes('\0') ? null : text;
  } catch {
    return null;
  }
}

interface Props {
  file: FileEntry;
  read: (file: FileEntry) => Promise<Blob>;
  /** Controls and notices, which go between the file's name and its text. */
  children?: ReactNode;
}

/** Shows a file as plain text, whatever its name says. Nothing in it is rendered or run. */
export function FileViewer({ file, read, children }: Props) {
  const { path, size, sha256, executable } = file;
  const isTooLarge = size > MAX_SHOWN_BYTES;
  const query = useQuery({
    queryKey: ['file', sha256],
    queryFn: async () => (isTooLarge ? null : textOf(await read(file))),
    staleTime: 'static',
    gcTime: 0,
  });
  const download = useMutation({
    mutationFn: async () => saveToDisk(path.slice(path.lastIndexOf('/') + 1), [await read(file)]),
  });
  return (
    <section className="file-viewer" aria-label={path}>
      <div className="stack tight">
        <div className="row">
          <h3 className="mono grow">{path}</h3>
          {executable && <span className="badge warning">executable</span>}
          <span className="small muted" title={`${size.toLocaleString()} bytes`}>
            {formatSize(size)}
          </span>
          {query.data && <CopyButton text={query.data} label="Copy the file’s text" />}
          <IconButton
            icon="download"
            label="Download the file"
            disabled={download.isPending}
            onClick={() => download.mutate()}
          />
        </div>
        {children}
        <ErrorNotice error={download.error} />
      </div>
      <QueryResult query={query}>
        {(text) =>
          text ? (
            <PlainText text={text} />
          ) : text === '' ? (
            <Empty icon="file" title="An empty file">
              It has no bytes.
            </Empty>
          ) : (
            <Empty icon="file" title={isTooLarge ? 'Too large to show' : 'Not a text file'}>
              It has {formatSize(size)}. Download it to see what it holds.
            </Empty>
          )
        }
      </QueryResult>
    </section>
  );
}

const PlainText = memo(function PlainText({ text }: { text: string }) {
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/);
  if (lines.length > MAX_SHOWN_LINES) {
    return (
      <Empty icon="file" title="Too large to show">
        It has {pluralize(lines.length, 'line')}. Download it to see what it holds.
      </Empty>
    );
  }
  return (
    <pre role="group" aria-label="Text of the file" tabIndex={0}>
      {lines.map((line, index) => (
        <span key={index}>{withVisibleControls(line) + '\n'}</span>
      ))}
    </pre>
  );
});
