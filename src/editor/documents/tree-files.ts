import type * as vscode from 'vscode';
import * as z from 'zod';
import { fileAt } from '../../runtime/store/changes';
import type { Projects } from '../runs/projects';

const QUERY = z.object({ root: z.string(), tree: z.string().regex(/^[0-9a-f]{40,64}$/) });

/** A file as it was in a snapshot. */
export async function treeFileText(projects: Projects, uri: vscode.Uri): Promise<string> {
  const { root, tree } = QUERY.parse(JSON.parse(uri.query));
  const content = await fileAt(await projects.at(root), tree, uri.path.slice(1));
  if (content?.subarray(0, 8000).includes(0)) return `A binary file of ${content.length} bytes.`;
  return content ? new TextDecoder().decode(content) : '';
}
