import { type Command, Option } from 'commander';
import type { Review, ReviewState } from '#client';
import { clientCommand, commandGroup, REVIEW_STATES, versionNumber } from '../arguments/declare.js';
import { findSkill, ignoring, placeOf, type SkillSelector, slugOf } from '../lookup/find-skill.js';
import type { Session } from '../session/session.js';
import { printList } from '../terminal/list.js';
import { count, Failure, report } from '../terminal/output.js';
import { type ConfirmOptions, confirmSwitch, withYes } from '../usage/confirm.js';

interface Options extends SkillSelector, ConfirmOptions {
  note?: string;
}

export function reviewCommand(): Command {
  const commands = [request(), list(), show(), approve(), reject(), withdraw()];
  return commandGroup(
    'review',
    'Ask for a version to be approved, and approve those of others',
    'skillog review list',
    commands,
  );
}

const request = () =>
  clientCommand('request', "Ask for a version to become live; this replaces the skill's open review")
    .example("skillog review request greet --note 'Shorter, as support asked'")
    .skillArgument()
    .argument('[version]', 'otherwise the latest', versionNumber)
    .option('--note <text>', 'what the approvers should know')
    .asMember(async (session, named: string, version: number | undefined, options: Options) => {
      const { id, version: latest, openReview } = await findSkill(session, named, options);
      const review = await session.user.reviews.request(id, { version: version ?? latest, note: options.note });
      report(
        options,
        review,
        `${subjectOf(review)} waits for ${count(review.approvalsNeeded, 'approval')}: skillog review show ${review.id}`,
        ...(openReview
          ? [`This replaces the review of version ${openReview.version}, whose approvals do not carry over.`]
          : []),
      );
    });

const list = () =>
  clientCommand('list', 'List the open reviews of the skills that you can edit, newest first')
    .example('skillog review list')
    .example('skillog review list --all --skill greet')
    .choice('--state <state>', 'the reviews in this state, instead of the open ones', REVIEW_STATES)
    .addOption(new Option('--all', 'the reviews in every state').conflicts('state'))
    .option('--skill <skill>', 'only the reviews of this skill, by slug or id')
    .skillFilters()
    .onBehalfOf()
    .asMember(async (session, options: SkillSelector & { state?: ReviewState; all?: boolean; skill?: string }) => {
      const { skill, all, state = all ? undefined : 'open' } = options;
      const skillId = skill === undefined ? undefined : (await findSkill(session, skill, options, 'ever')).id;
      await printList(options, session.user.reviews.list({ state, skillId }), {
        columns: {
          ID: ({ id }) => id,
          SKILL: ({ slug }) => slug,
          SCOPE: placeOf,
          VERSION: ({ version }) => String(version),
          STATE: (review) => (review.canApprove ? `${review.state}, you can approve` : review.state),
          APPROVALS: ({ approvals, approvalsNeeded }) => `${approvals.length} of ${approvalsNeeded}`,
          'ASKED BY': ({ requestedBy }) => requestedBy,
          NOTE: ({ note }) => note ?? '',
        },
        endsInProse: true,
        whenEmpty: state === 'open' ? 'No reviews are open.' : 'No reviews match.',
      });
    });

/** Declares a command with the argument and the flags that `findReview` reads. */
const aboutReview = (name: string, description: string) =>
  clientCommand(name, description)
    .argument('<review>', "its id, or a skill's slug or id for that skill's newest review")
    .skillFilters()
    .onBehalfOf();

async function findReview(session: Session, named: string, options: SkillSelector): Promise<Review> {
  const { reviews } = session.user;
  const typed = slugOf(named);
  const byId = /^[\w-]+$/.test(typed) ? await reviews.get(typed).catch(ignoring('not_found')) : undefined;
  if (byId) return byId;
  const advice = '`skillog review list` shows the open reviews of the skills that you can edit.';
  const { id, slug } = await findSkill(session, named, options, 'live', () => {
    return new Failure(`You have no review or skill "${named}".`, advice);
  });
  const [newest] = (await reviews.list({ skillId: id, pageSize: 1 }).page()).items;
  if (newest) return newest;
  throw new Failure(`/${slug} has no review that you can see.`, advice);
}

const subjectOf = (review: Review) => `Version ${review.version} of /${review.slug} (${placeOf(review)})`;

const show = () =>
  aboutReview('show', 'Show a review, with the diff against live, scripts and tool grants, and usage')
    .example('skillog review show greet')
    .asMember(async (session, named: string, options: SkillSelector) => {
      // The parsers that find scripts and tool grants are slow to load.
      const { showReview } = await import('./show.js');
      await showReview(session, await findReview(session, named, options), options);
    });

const approve = () =>
  withYes(aboutReview('approve', 'Approve; the last approval that is needed makes the version live'))
    .example("skillog review approve greet 3 --note 'Tried it on five tickets'")
    .example('skillog review approve ID')
    .argument('[version]', 'the version that you read; required unless the review is named by its id', versionNumber)
    .option('--note <text>', 'why, for the journal')
    .asMember(async (session, named: string, read: number | undefined, options: Options) => {
      const review = await findReview(session, named, options);
      const { id, skillId, slug, version, liveVersion } = review;
      // A new request can replace the review that was read, and a slug alone would then approve unread content.
      if (read === undefined ? slugOf(named) !== id : read !== version) {
        throw new Failure(
          `Name the version that you approve. This review is of version ${version}.`,
          `Read it with \`skillog review show ${id}\`, then run \`skillog review approve ${id}\`.`,
        );
      }
      if (review.canApprove) {
        await confirmSwitch(session, { id: skillId, slug }, { from: liveVersion ?? undefined, to: version }, options);
      }
      const after = await session.user.reviews.approve(id, { note: options.note });
      const missing = count(after.approvalsNeeded - after.approvals.length, 'more approval');
      report(
        options,
        after,
        `${subjectOf(after)} ${after.state === 'approved' ? 'is approved, and live' : `has your approval, and waits for ${missing}`}.`,
      );
    });

const ending = (verb: 'reject' | 'withdraw', description: string) =>
  aboutReview(verb, description)
    .option('--note <text>', 'why, for the journal')
    .asMember(async (session, named: string, options: Options) => {
      const { id } = await findReview(session, named, options);
      const review = await session.user.reviews[verb](id, { note: options.note });
      report(options, review, `${subjectOf(review)}: its review is ${review.state}.`);
    });

const reject = () =>
  ending('reject', 'End a review without making its version live').example(
    "skillog review reject greet --note 'It drops the language'",
  );

const withdraw = () => ending('withdraw', 'End a review that you asked for').example('skillog review withdraw greet');
