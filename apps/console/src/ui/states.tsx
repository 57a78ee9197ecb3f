import type { ReactNode } from 'react';
import { Icon, type IconName } from './icon.js';

export function Loading() {
  return (
    <div className="loading" role="status" aria-label="Loading">
      <span />
      <span />
      <span />
    </div>
  );
}

export function Empty(props: { icon: IconName; title: string; action?: ReactNode; children: ReactNode }) {
  return (
    <div className="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      <p className="muted">{props.children}</p>
      {props.action}
    </div>
  );
}

export function Notice(props: {
  tone: 'info' | 'success' | 'warning' | 'danger';
  action?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div className={`notice ${props.tone}`} role={props.tone === 'danger' ? 'alert' : 'status'}>
      <div>{props.children}</div>
      {props.action}
    </div>
  );
}
