import { paths } from '../app/paths.ts';

/** Where each kind that is edited in a form has its pages. */
export const SECTIONS = {
  crawler: { title: 'Crawlers', list: paths.crawlers, page: paths.crawler, create: paths.newCrawler },
  classifier: { title: 'Classifiers', list: paths.classifiers, page: paths.classifier, create: paths.newClassifier },
  connection: { title: 'Connections', list: paths.connections, page: paths.connection, create: paths.newConnection },
  trigger: { title: 'Triggers', list: paths.triggers, page: paths.trigger, create: paths.newTrigger() },
  workflow: { title: 'Workflows', list: paths.workflows, page: paths.workflow, create: paths.newWorkflow },
};

export type FormKind = keyof typeof SECTIONS;
