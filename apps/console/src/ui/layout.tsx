import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Icon, type IconName } from './icon.js';

export function PageHeader({ title, lead, children }: { title: string; lead?: ReactNode; children?: ReactNode }) {
  return (
    <div className="page-head row spread">
      <title>{`${title} · Skillog`}</title>
      <div className="stack tight">
        <h1>{title}</h1>
        {lead && <div className="muted">{lead}</div>}
      </div>
      <div className="row">{children}</div>
    </div>
  );
}

export function Card({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <section className="card">
      <div className="card-head row spread">
        <h2>{title}</h2>
        <div className="row">{actions}</div>
      </div>
      {children}
    </section>
  );
}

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
    <div className="empty stack tight">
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
    <div className={`notice row ${props.tone}`} role={props.tone === 'danger' ? 'alert' : 'status'}>
      <div>{props.children}</div>
      {props.action}
    </div>
  );
}

export function NotFound() {
  return (
    <Empty
      icon="search"
      title="Nothing here"
      action={
        <Link className="button" to="/skills">
          Go to the skills
        </Link>
      }
    >
      <title>Not found · Skillog</title>
      This page does not exist, or it is not open to you.
    </Empty>
  );
}
