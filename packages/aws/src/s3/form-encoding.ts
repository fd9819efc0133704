/** S3 writes keys in notifications and listings as HTML forms do: a space is `+`, and a plus is `%2B`. */
export const decodeKey = (encoded: string): string => decodeURIComponent(encoded.replaceAll('+', ' '));
