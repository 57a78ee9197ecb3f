/** Adding someone twice must not demote them, so a command that was given no role looks theirs up. */
export async function currentRole<Role>(
  members: AsyncIterable<{ userId: string; role: Role }>,
  userId: string,
): Promise<Role | undefined> {
  for await (const member of members) if (member.userId === userId) return member.role;
  return undefined;
}
