// IndexedDB, because it can keep a key that no script can read.

/** @import { Pairing } from "./line.js" */

/** @param {IDBTransactionMode} mode @param {(store: IDBObjectStore) => IDBRequest} act @returns {Promise<Pairing | undefined>} */
function inStore(mode, act) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(`pawl ${new URL(".", location.href).pathname}`);
    opening.onupgradeneeded = () => opening.result.createObjectStore("pairings");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("pairings", mode);
      transaction.onabort = () => reject(transaction.error);
      try {
        const request = act(transaction.objectStore("pairings"));
        transaction.oncomplete = () => resolve(request.result);
      } catch (error) {
        reject(error);
      }
      opening.result.close();
    };
  });
}

/** @typedef {"current" | "trial"} Slot */

/** @param {Slot} slot */
export const load = (slot) => inStore("readonly", (store) => store.get(slot));

/** @param {Slot} slot @param {Pairing | undefined} pairing */
export const keep = (slot, pairing) => inStore("readwrite", (store) => (pairing ? store.put(pairing, slot) : store.delete(slot)));
