import { hexDigest } from '#core/ids.ts';

const STEM_CHARACTERS = 56;

/** Glue's names may hold any mark, and Mastic's end up in keys and paths. The digest keeps `a/b` apart from `a.b`. */
export function definitionName(name: string, { spaces = true } = {}): string {
  if (/^[\p{L}\p{N}_]([\p{L}\p{N}_ -]{0,62}[\p{L}\p{N}_-])?$/u.test(name))
    return spaces ? name : name.replaceAll(' ', '_');
  const stem = [...name.replace(/[^\p{L}\p{N}_]+/gu, '_')].slice(0, STEM_CHARACTERS).join('');
  return `${stem}-${hexDigest(name).slice(0, 6)}`;
}
