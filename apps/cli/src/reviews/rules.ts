import { type Command, InvalidArgumentError } from 'commander';
import { type ReviewRule, type SkillPatch, SkillogError } from '#client';
import { clientCommand, commandGroup, MAX_APPROVALS } from '../arguments/declare.js';
import type { CommonOptions, Session } from '../session/session.js';
import { printList } from '../terminal/list.js';
import { count, Failure, report } from '../terminal/output.js';

export function reviewRuleCommand(): Command {
  const description = 'Say how many approvals a change needs before callers get it';
  return commandGroup('review-rule', description, 'skillog review-rule set 1 --scope global', [list(), set()]);
}

const list = () =>
  clientCommand('list', 'List the global rule, and those of your workspaces')
    .example('skillog review-rule list')
    .asMember(({ client }, options: CommonOptions) =>
      printList(options, client.reviewRules.list(), {
        columns: {
          SCOPE: ({ workspaceId }) => (workspaceId === null ? 'global' : `workspace ${workspaceId}`),
          APPROVALS: ({ approvals }) => String(approvals),
        },
        whenEmpty: 'There are no review rules.',
      }),
    );

function approvalCount(text: string): number {
  if (/^\d$/.test(text) && Number(text) <= MAX_APPROVALS) return Number(text);
  throw new InvalidArgumentError(`Give a number from 0 to ${MAX_APPROVALS}.`);
}

const set = () =>
  clientCommand('set', 'Set a rule; what is served and labelled now counts as approved')
    .example('skillog review-rule set 2 --scope global')
    .example('skillog review-rule set 1 --workspace support')
    .argument('<approvals>', `from 1 to ${MAX_APPROVALS}, or 0 to lift the rule`, approvalCount)
    .choice('--scope <scope>', 'global is for the global and followed skills', ['global', 'workspace'])
    .option('--workspace <id>', "for this workspace's skills, and the global ones that it maintains")
    .asMember(
      async ({ client }, approvals: number, options: CommonOptions & { scope?: string; workspace?: string }) => {
        const { scope, workspace } = options;
        if ((scope === 'global') === (workspace !== undefined)) {
          throw new Failure('Say which rule to set, with either --scope global or --workspace ID.');
        }
        const rule = await (workspace === undefined
          ? client.reviewRules.setGlobal({ approvals })
          : client.reviewRules.setWorkspace(workspace, { approvals }));
        report(options, rule, describeRule(rule));
      },
    );

function describeRule({ workspaceId, approvals }: ReviewRule): string {
  const rule = workspaceId === null ? 'The global rule' : `The rule of the workspace ${workspaceId}`;
  if (approvals === 0) return `${rule} is lifted. A skill that has the label live keeps it, so its edits stay drafts.`;
  return `${rule} asks for ${count(approvals, 'approval')} of each change. What is served now counts as approved.`;
}

/**
 * How many approvals a skill would need in a place. It is 0 where the caller cannot read the rules,
 * as with a service key, so it serves only to say in advance what the server will do.
 */
export async function approvalsNeededAt(
  { client, user }: Session,
  { scope, workspaceId, maintainer }: Pick<SkillPatch, 'scope' | 'workspaceId' | 'maintainer'>,
): Promise<number> {
  if (scope === 'personal' || user !== client) return 0;
  const rules = await client.reviewRules
    .list()
    .all()
    .catch((error: unknown) => {
      if (error instanceof SkillogError && error.status < 500) return [];
      throw error;
    });
  const applying = rules.filter((rule) => [workspaceId ?? null, maintainer].includes(rule.workspaceId));
  return Math.max(0, ...applying.map(({ approvals }) => approvals));
}
