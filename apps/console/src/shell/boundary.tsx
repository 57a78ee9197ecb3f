import { Component, type ReactNode } from 'react';
import { Empty } from '../ui/states.js';

/** Mostly met after an upgrade, when the server no longer has the scripts that an open page asks for. */
export class Boundary extends Component<{ children: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError = () => ({ hasFailed: true });

  override render() {
    if (!this.state.hasFailed) return this.props.children;
    return (
      <Empty
        icon="alert"
        title="This view could not be shown"
        action={<button onClick={() => location.reload()}>Reload</button>}
      >
        The connection may have dropped, or Skillog was upgraded while this page was open.
      </Empty>
    );
  }
}
