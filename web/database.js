// Autosaved files in IndexedDB, as plain bytes, since Safari's private windows refuse Blobs.
//
// A file is kept in pieces under the keys [name, 0], [name, 1] and so on, because Chromium refuses a value of over
// 127 MiB. Release 0.1.0 kept each as one Blob under its name alone.

const STORE = "autosaves";
const PIECE = 1 << 25;

class Database {
  /** @type {Promise<IDBDatabase> | undefined} It stays open, so that a write can begin in the frame that asks for it. */
  #connection;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  #connect() {
    return (this.#connection ??= new Promise((resolve, reject) => {
      const opening = indexedDB.open(this.name);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
      opening.onerror = () => reject(opening.error);
      opening.onsuccess = () => resolve(Object.assign(opening.result, { onversionchange: () => opening.result.close() }));
    }));
  }

  /**
   * Runs one transaction, and settles once it has been committed or has failed as a whole.
   * @param {IDBTransactionMode} mode
   * @param {(store: IDBObjectStore) => IDBRequest[]} work
   * @returns {Promise<any[]>} The result of each request.
   */
  async #transact(mode, work) {
    let transaction;
    try {
      transaction = (await this.#connect()).transaction(STORE, mode);
    } catch (error) {
      this.#connection = undefined;
      throw error;
    }
    return new Promise((resolve, reject) => {
      transaction.onabort = () => reject(transaction.error ?? new Error("the browser gave up the write"));
      try {
        const requests = work(transaction.objectStore(STORE));
        transaction.oncomplete = () => resolve(requests.map((request) => request.result));
        transaction.commit();
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    });
  }

  /** @returns {Promise<string[]>} */
  async names() {
    const [keys] = await this.#transact("readonly", (store) => [store.getAllKeys()]);
    return [...new Set(keys.map((/** @type {IDBValidKey} */ key) => String(Array.isArray(key) ? key[0] : key)))];
  }

  /** @param {string} name */
  async read(name) {
    const pieces = (await this.#transact("readonly", (store) => keysOf(name).map((keys) => store.getAll(keys)))).flat();
    if (pieces.length === 0) throw new Error("it is no longer there");
    return new Uint8Array(await new Blob(pieces).arrayBuffer());
  }

  /**
   * @param {string} name
   * @param {ArrayBuffer} file
   * @param {string[]} replaces These go only if the new one is kept.
   */
  write(name, file, replaces) {
    return this.#transact("readwrite", (store) => [
      ...Array.from({ length: Math.ceil(file.byteLength / PIECE) }, (_, piece) => store.put(file.slice(piece * PIECE, (piece + 1) * PIECE), [name, piece])),
      ...removals(store, replaces),
    ]);
  }

  /** @param {string[]} names */
  remove(names) {
    return this.#transact("readwrite", (store) => removals(store, names));
  }
}

/** @param {string} name */
const keysOf = (name) => [name, IDBKeyRange.bound([name, 0], [name, Infinity])];

/** @type {(store: IDBObjectStore, names: string[]) => IDBRequest[]} */
const removals = (store, names) => names.flatMap(keysOf).map((keys) => store.delete(keys));

// Two databases, so that the small files never wait for a save.
export const saves = new Database("patchvale");
export const smallFiles = new Database("patchvale-journals");
