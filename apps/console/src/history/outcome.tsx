import { useEffect, useRef } from 'react';
import { Notice } from '../ui/layout.js';

/** What an action did, and the version on whose page that is said. */
export interface Outcome {
  version: number;
  text: string;
}

/** It takes the focus, because the button that was pressed is often gone by now. */
export function OutcomeNotice({ outcome }: { outcome: Outcome }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => element.current?.focus(), [outcome]);
  return (
    <div ref={element} tabIndex={-1} className="holds-focus">
      <Notice tone="info">{outcome.text}</Notice>
    </div>
  );
}
