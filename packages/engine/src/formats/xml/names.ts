import type { Attributes } from './parse-xml.ts';

export const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/**
 * An element is named without the prefix it shares with its parent. Any other prefix stays, so `dc:title` beside
 * `title` has the same name in every file, whether or not the other is there.
 */
export function nameWithin(parent: string, name: string): string {
  const colon = name.indexOf(':');
  return colon >= 0 && parent.startsWith(name.slice(0, colon + 1)) ? name.slice(colon + 1) : name;
}

const ABOUT_THE_MARKUP = /^xmlns(:|$)|^xml:space$|:(nil|schemaLocation|noNamespaceSchemaLocation)$/;

export const dataAttributes = (attributes: Attributes): string[] =>
  Object.keys(attributes).filter((name) => !ABOUT_THE_MARKUP.test(name));
