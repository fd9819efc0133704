import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { tags } from '@lezer/highlight';

/** In the console's own colours, which have enough contrast in both modes. */
export const highlighting = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.keyword, tags.typeName, tags.definition(tags.propertyName)], color: 'var(--accent)' },
    { tag: [tags.string, tags.regexp], color: 'var(--good)' },
    { tag: [tags.number, tags.bool, tags.null], color: 'var(--warning)' },
    { tag: tags.comment, color: 'var(--text-quiet)', fontStyle: 'italic' },
    { tag: tags.invalid, color: 'var(--bad)' },
  ]),
);
