/** Whether a relay served this page. A relay sends this file, and no other, with its own text. */
export const relayed = Boolean(false);
