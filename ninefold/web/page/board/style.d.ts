/** This folder's style sheets as one text. ninefold/web/bundle.py makes the module. */
export const STYLE: string;
