// Autosaves, in IndexedDB. Each is a save file under its name.

const STORE = "autosaves";

/**
 * Runs one transaction, and settles once it has been committed or has failed as a whole.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
function transact(mode, work) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("patchvale");
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction(STORE, mode);
      transaction.onabort = () => reject(transaction.error);
      const request = work(transaction.objectStore(STORE));
      transaction.oncomplete = () => resolve(request.result);
      opening.result.close();
    };
  });
}

export const names = async () => (await transact("readonly", (store) => store.getAllKeys())).map(String);

/** @type {(name: string) => Promise<ArrayBuffer>} */
export const get = async (name) => new Response(await transact("readonly", (store) => store.get(name))).arrayBuffer();

/** @param {string} name */
export const forget = (name) => transact("readwrite", (store) => store.delete(name));

/**
 * @param {string} name
 * @param {ArrayBuffer} file
 * @param {string[]} replaced These go only if the new one is kept.
 */
export function put(name, file, replaced) {
  return transact("readwrite", (store) => {
    replaced.forEach((older) => store.delete(older));
    // Chromium refuses any other value of over 127 MiB.
    return store.add(new Blob([file]), name);
  });
}
