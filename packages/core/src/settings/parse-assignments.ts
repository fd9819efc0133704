import { UsageError } from '../errors.ts';
import { describeIssue } from './describe-issue.ts';
import { mergeSettings, TableSettings } from './table-settings.ts';

export function splitAssignment(assignment: string, example: string): [name: string, value: string] {
  const equals = assignment.indexOf('=');
  if (equals < 1) throw new UsageError(`"${assignment}" needs a name, an = and a value, as in ${example}.`);
  return [assignment.slice(0, equals), assignment.slice(equals + 1)];
}

/** `types.zip` names one entry of a mapping. */
export function splitSettingName(name: string): [setting: string, entry: string | undefined] {
  const dot = name.indexOf('.');
  return dot < 0 ? [name, undefined] : [name.slice(0, dot), name.slice(dot + 1)];
}

export function checkSettings(settings: unknown): TableSettings {
  const parsed = TableSettings.safeParse(settings);
  const issue = parsed.error?.issues[0];
  if (issue) throw new UsageError(describeIssue(TableSettings, settings, issue).problem);
  return parsed.data ?? {};
}

/** Reads `--set name=value`. The setting's own type says whether a value is text, a list, a number or a mapping. */
export async function parseAssignments(assignments: string[]): Promise<TableSettings> {
  let settings: TableSettings = {};
  for (const assignment of assignments) {
    const [name, text] = splitAssignment(assignment, 'encoding=windows-1252');
    const [setting, entry] = splitSettingName(name);
    const wrap = (value: unknown) => ({ [setting]: entry === undefined ? value : { [entry]: value } });
    const fitting = (await readingsOf(text)).map(wrap).find((candidate) => TableSettings.safeParse(candidate).success);
    settings = mergeSettings(settings, checkSettings(fitting ?? wrap((await readFlow(text)) ?? text)));
  }
  return settings;
}

async function readingsOf(text: string): Promise<unknown[]> {
  const flow = await readFlow(text);
  const scalar = /^(true|false|\d+)$/.test(text) ? [JSON.parse(text)] : [];
  return [...(flow ? [flow] : []), text.split(',').map((item) => item.trim()), text, ...scalar];
}

/** `[a, b]` or `{a: b}`, with every value kept as the text it is. */
async function readFlow(text: string): Promise<unknown> {
  if (!/^[[{]/.test(text)) return undefined;
  const document = (await import('yaml')).parseDocument(text, { schema: 'failsafe' });
  return document.errors.length > 0 ? undefined : document.toJS();
}
