// Whose words may reach an agent.
import * as z from 'zod';
import { get, type GitHub, Refused } from './api';

/** Null for an account that has been deleted. */
export const userSchema = z.object({ login: z.string() }).nullish();
export type User = z.infer<typeof userSchema>;

/** Maintainers count as `write`, and triagers as `read`. */
const permissionSchema = z.object({ permission: z.string() });

/**
 * Tells who has write access to `repository`, asking once for each person. Being a member or a collaborator, which is
 * all that a comment says of its author, does not show that. Whoever GitHub will not vouch for has none.
 */
export function writersOf(github: GitHub, repository: string): (user: User) => Promise<boolean> {
  const known = new Map<string, boolean>();
  const lookUp = async (login: string): Promise<boolean> => {
    try {
      const path = `repos/${repository}/collaborators/${encodeURIComponent(login)}/permission`;
      return ['admin', 'write'].includes((await get(github, path, permissionSchema)).permission);
    } catch (error) {
      if (error instanceof Refused && [403, 404].includes(error.status)) return false;
      throw error;
    }
  };
  return async (user) => {
    if (user && !known.has(user.login)) known.set(user.login, await lookUp(user.login));
    return known.get(user?.login ?? '') ?? false;
  };
}
