import { transform } from '../lambda/data-work.ts';
import { defineHandler } from '../lambda/define-handler.ts';

export const handler = defineHandler(transform);
