import type { Invocation, InvokeRequest, MaskedText, MaskRequest, PaletteItem } from '#api';
import type { Listing } from '../listing.js';
import type { ListOptions, RequestOptions } from '../options.js';
import { Area } from './area.js';

export class Calls extends Area {
  /** Text that calls no skill is not an error: it comes back masked, with `kind: 'message'`. */
  invoke(workspaceId: string, request: InvokeRequest, options?: RequestOptions): Promise<Invocation> {
    return this.transport.read({ method: 'POST', path: ['workspaces', workspaceId, 'invoke'], body: request }, options);
  }

  mask(request: MaskRequest, options?: RequestOptions): Promise<MaskedText> {
    return this.transport.read({ method: 'POST', path: ['dlp', 'mask'], body: request }, options);
  }

  /** What the caller can call in a workspace. */
  palette(workspaceId: string, options?: { q?: string } & ListOptions): Listing<PaletteItem> {
    return this.transport.list(['workspaces', workspaceId, 'palette'], options);
  }
}
