import { useLayoutEffect, useRef } from 'react';

/** A zoomed page can stop a few pixels short of its end. */
const SLACK_PX = 8;

/**
 * Keeps the end of the page in sight whenever `content` changes, unless the user has scrolled away from
 * it. It returns a function that goes back to the end.
 */
export function useFollowEnd(content: unknown[]): () => void {
  /** Where the page ended before its last change. A user who is there or below has not scrolled up. */
  const lastEnd = useRef(0);
  useLayoutEffect(() => {
    const { scrollHeight, clientHeight } = document.documentElement;
    const end = scrollHeight - clientHeight;
    if (content.length > 0 && scrollY >= Math.min(lastEnd.current, end) - SLACK_PX) scrollTo(0, end);
    lastEnd.current = end;
  }, [content]);
  return () => (lastEnd.current = 0);
}
