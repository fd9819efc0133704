import { RE2JS } from 're2js';
import { messageOf } from '#core/errors.ts';
import { expandGrok } from '#core/settings/grok.ts';
import { HeldError } from '../reader.ts';
import { httpDateToIso, type LineFormat } from './line-format.ts';

/** RE2 matches in linear time, so no pattern can hang a load. The whole line must match, so that none of it is lost. */
export function grokFormat(grok: string, custom: Record<string, string> | undefined): LineFormat {
  try {
    const { source, fields } = expandGrok(grok, custom);
    const pattern = RE2JS.compile(source);
    return {
      description: 'the grok pattern',
      columns: fields.map((field) => field.name),
      split(line) {
        const matcher = pattern.matcher(line);
        if (!matcher.matches()) return undefined;
        return fields.map((field, at) => {
          const cell = matcher.group(at + 1) ?? undefined;
          return cell && field.pattern === 'HTTPDATE' ? httpDateToIso(cell) : cell;
        });
      },
    };
  } catch (error) {
    const cause = `the grok pattern cannot be used: ${messageOf(error)}`;
    throw new HeldError({ kind: 'unsupported', cause, remedy: 'Correct `grok` or `grokPatterns`.' }, { cause: error });
  }
}
