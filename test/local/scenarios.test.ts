import { scenarios } from '../scenarios/index.ts';
import { folderDriver } from '../support/folder-driver.ts';

scenarios(async () => folderDriver());
