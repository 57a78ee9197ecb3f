import { type Command, Option } from 'commander';
import { isUnderRule, type Skill } from '#client';
import { clientCommand, versionNumber } from '../arguments/declare.js';
import { isNeeded, propertiesOf } from '../authoring/parameters.js';
import { findSkill, ignoring, placeOf, type SkillSelector } from '../lookup/find-skill.js';
import type { Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { printSection, printTable } from '../terminal/list.js';
import { count, printJson, printText } from '../terminal/output.js';
import { formatLabels } from './list.js';

interface Options extends SkillSelector {
  template?: boolean;
  version?: number;
}

export function showCommand(): Command {
  return clientCommand('show', 'Show a skill, with its parameters, files and template')
    .example('skillog show translate')
    .example('skillog show translate --version 2')
    .example('skillog show translate --template > translate.md')
    .skillArgument()
    .addOption(new Option('--template', 'print only the template, as it is stored').conflicts('json'))
    .option('--version <version>', 'this version, not the latest', versionNumber)
    .asMember(async (session, named: string, options: Options) => {
      const { version } = options;
      const latest = await findSkill(session, named, options, version === undefined ? 'live' : 'ever');
      const skill = version === undefined ? latest : await session.user.versions.get(latest.id, version);
      if (options.json) printJson(skill);
      else if (!options.template) await describe(skill, await reviewRows(session, latest));
      else if (io.stdout.isTTY) printText(skill.template);
      else io.stdout.write(skill.template);
    });
}

/** What callers get of the skill now and what waits, whichever version is shown. */
async function reviewRows({ user }: Session, latest: Skill): Promise<string[][]> {
  const { id, version, labels, approvalsNeeded = 0, openReview } = latest;
  const rows: string[][] = [];
  if (isUnderRule(latest)) {
    const live =
      labels.live === undefined ? 'none, so it cannot be called until a version is approved' : `version ${labels.live}`;
    rows.push(['Rule', `a change needs ${count(approvalsNeeded, 'approval')}`], ['Live', live]);
  }
  if (labels.live !== version && (labels.live !== undefined || isUnderRule(latest))) {
    const { draftsAmong } = await import('../reviews/drafts.js');
    const live = labels.live === undefined ? [] : await user.versions.get(id, labels.live).catch(ignoring('not_found'));
    if (draftsAmong([live ?? [], latest].flat(), latest).has(version)) rows.push(['Draft', `version ${version}`]);
  }
  if (openReview) rows.push(['Open review', `of version ${openReview.version}: skillog review show ${openReview.id}`]);
  return rows;
}

async function describe(skill: Skill, review: string[][]): Promise<void> {
  const { source, labels } = skill;
  const isDraft = labels.live !== undefined && labels.live !== skill.version;
  const calls = isDraft ? `; /${skill.slug} calls the live version, not this one` : '';
  await printTable([
    ['Slug', skill.slug],
    ['Name', skill.name],
    ['Description', skill.description],
    ...(skill.tags.length > 0 ? [['Tags', skill.tags.join(', ')]] : []),
    ['Id', skill.id],
    ['Scope', skill.ownerId === null ? placeOf(skill) : `personal, of ${skill.ownerId}`],
    ['Origin', skill.origin],
    ...(source ? [['Source', `${source.url}, org ${source.org}, version ${source.version} there`]] : []),
    ...(skill.syncSource === undefined ? [] : [['Synced from', skill.syncSource]]),
    ['Enabled', skill.enabled ? 'yes' : source?.enabled === false ? 'no, by its publisher' : 'no'],
    ...(skill.deprecated === undefined ? [] : [['Deprecated', skill.deprecated]]),
    ['Strict', skill.strict ? 'yes' : 'no'],
    ['Version', `${skill.version}, by ${skill.updatedBy} at ${skill.updatedAt}`],
    ...(Object.keys(labels).length > 0 ? [['Labels', formatLabels(labels).join(', ') + calls]] : []),
    ...review,
  ]);
  const defaults = new Map(Object.entries(skill.defaultParams));
  const parameters = [...propertiesOf(skill.inputSchema)].map(([name, schema]) => {
    const fallback = defaults.has(name) ? defaults.get(name) : schema.default;
    return [
      name,
      [schema.type].flat().join(' or '),
      fallback === undefined ? (isNeeded(skill, name) ? 'required' : 'optional') : JSON.stringify(fallback),
      typeof schema.description === 'string' ? schema.description : '',
    ];
  });
  const frontMatter = Object.entries(skill.frontMatter ?? {}).map(([key, value]) => [
    key,
    typeof value === 'string' ? value : JSON.stringify(value),
  ]);
  const files = skill.files.map(({ path, size, executable }) => [path, String(size), executable ? 'yes' : 'no']);
  await printSection(['PARAMETER', 'TYPE', 'DEFAULT', 'DESCRIPTION'], parameters);
  await printSection(['FRONT MATTER', 'VALUE'], frontMatter);
  await printSection(['FILE', 'BYTES', 'EXECUTABLE'], files);
  printText(`\n${skill.template}`);
}
