/** The tokens of public pages and file links can spell any short word by chance. */
export const withoutTokens = (text: string) => text.replace(/\/(c|files)\/[\w-]{22,}/g, "/$1/");
