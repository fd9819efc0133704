import { describeUploads, loadUploads } from './follow-upload.ts';
import { fixHeldFile, listHeldFiles, quoteHeldFile } from './held.ts';
import { planUpload } from './plan-upload.ts';

export const homeOperations = { planUpload, loadUploads, describeUploads, listHeldFiles, quoteHeldFile, fixHeldFile };
