export interface PageRequest {
  search: string;
  page: number;
}

export interface ItemsPage<Item> {
  items: Item[];
  /** From 1. It is the last, if the one that was asked for is past the end. */
  page: number;
  pages: number;
  /** How many there are, whatever the search. */
  total: number;
}

/** One page of the items that have the search in their text. */
export function pageAmong<Item>(
  all: Item[],
  asked: PageRequest,
  textOf: (item: Item) => string,
  size = 25,
): ItemsPage<Item> {
  const search = asked.search.trim().toLowerCase();
  const found = all.filter((item) => textOf(item).toLowerCase().includes(search));
  const pages = Math.max(1, Math.ceil(found.length / size));
  const page = Math.min(asked.page, pages);
  return { items: found.slice((page - 1) * size, page * size), page, pages, total: all.length };
}
