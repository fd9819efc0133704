/** An ISO time to the second, for a table. */
export const shortTime = (time: string): string => time.slice(0, 19).replace('T', ' ');
