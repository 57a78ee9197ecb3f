import type { CommonOptions } from '../session/session.js';
import type { Agent } from './agents.js';

/** The flags that say where skills are installed. */
export interface PlaceOptions {
  agent?: Agent[];
  dir?: string;
  user?: boolean;
}

/** The flags of `install`. The other commands take some of them. */
export interface InstallOptions extends CommonOptions, PlaceOptions {
  all?: boolean;
  tag?: string[];
  workspace?: string;
  yes?: boolean;
  force?: boolean;
}
