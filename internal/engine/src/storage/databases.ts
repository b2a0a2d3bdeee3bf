// IndexedDB, in the form that Playwright's state files give it.
import { decode, encode, unfiltered, Unwritable } from "./values.ts";

interface Keyed {
  name: string;
  keyPath?: string;
  keyPathArray?: string[];
}
interface Entry {
  key?: IDBValidKey;
  keyEncoded?: unknown;
  value?: unknown;
  valueEncoded?: unknown;
}
interface Store extends Keyed {
  autoIncrement: boolean;
  indexes: (Keyed & { multiEntry: boolean; unique: boolean })[];
  records: Entry[];
}
export interface Database {
  name: string;
  version: number;
  stores: Store[];
}

const answer = <T>(request: IDBRequest<T>): Promise<T> =>
  new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });

async function using<T>(opening: IDBOpenDBRequest, work: (db: IDBDatabase) => Promise<T>): Promise<T> {
  const db = await answer(opening);
  return work(db).finally(() => db.close());
}

const keyed = ({ name, keyPath }: IDBObjectStore | IDBIndex): Keyed => (Array.isArray(keyPath) ? { name, keyPathArray: keyPath } : { name, keyPath: keyPath ?? undefined });
const pathOf = (k: Keyed): string | string[] | undefined => k.keyPathArray ?? k.keyPath;
const storeOf = (db: IDBDatabase, name: string): IDBObjectStore => db.transaction(name).objectStore(name);

function describe(store: IDBObjectStore): Store {
  const indexes = [...store.indexNames].map((name) => store.index(name));
  return {
    ...keyed(store),
    autoIncrement: store.autoIncrement,
    indexes: indexes.map((index) => Object.assign(keyed(index), { multiEntry: index.multiEntry, unique: index.unique })),
    records: [],
  };
}

function field(name: "key" | "value", value: unknown): Entry {
  const encoded = encode(value);
  return encoded === undefined ? { [name]: value } : { [`${name}Encoded`]: encoded };
}

/** Reads the origin's databases, and counts the records that the format has no place for. */
export async function readDatabases(): Promise<{ indexedDB: Database[]; skipped: number }> {
  let skipped = 0;
  const readStore = async (store: IDBObjectStore): Promise<Store> => {
    const described = describe(store);
    const [keys, values] = await Promise.all([answer(store.getAllKeys()), answer(store.getAll())]);
    Array.from(unfiltered(values)).forEach((value, i) => {
      try {
        described.records.push({ ...(store.keyPath === null && field("key", unfiltered(keys)[i])), ...field("value", value) });
      } catch (error) {
        if (!(error instanceof Unwritable)) throw error;
        skipped++;
      }
    });
    return described;
  };
  const read = async (db: IDBDatabase): Promise<Database> => ({
    name: db.name,
    version: db.version,
    stores: await Promise.all([...db.objectStoreNames].map((name) => readStore(storeOf(db, name)))),
  });
  const databases = await Promise.all((await indexedDB.databases()).map(({ name }) => using(indexedDB.open(name!), read)));
  return { indexedDB: databases, skipped };
}

/** Whether a database of this name exists with another version or other stores, so that it must be deleted first. */
async function differs(wanted: Database): Promise<boolean> {
  if (!(await indexedDB.databases()).some(({ name }) => name === wanted.name)) return false;
  const shape = (stores: Store[]): string =>
    stores.map((s) => JSON.stringify([s.name, pathOf(s), s.autoIncrement, s.indexes.map((i) => [i.name, pathOf(i), i.unique, i.multiEntry]).toSorted()])).toSorted().join();
  return using(indexedDB.open(wanted.name), async (db) => db.version !== wanted.version || shape([...db.objectStoreNames].map((name) => describe(storeOf(db, name)))) !== shape(wanted.stores));
}

function fill(wanted: Database): Promise<void> {
  const opening = indexedDB.open(wanted.name, wanted.version);
  opening.addEventListener("upgradeneeded", () => {
    try {
      for (const s of wanted.stores) {
        const store = opening.result.createObjectStore(s.name, { keyPath: pathOf(s), autoIncrement: s.autoIncrement });
        for (const index of s.indexes) store.createIndex(index.name, pathOf(index)!, index);
      }
    } catch {
      opening.transaction!.abort(); // fails the opening, where a throw would be the page's error
    }
  });
  return using(opening, async (db) => {
    if (!wanted.stores.length) return;
    const transaction = db.transaction([...db.objectStoreNames], "readwrite");
    for (const s of wanted.stores) {
      const store = transaction.objectStore(s.name);
      store.clear();
      for (const r of s.records) store.add("value" in r ? r.value : decode(r.valueEncoded), "key" in r ? r.key : (decode(r.keyEncoded) as IDBValidKey));
    }
    await new Promise((resolve, reject) => {
      transaction.addEventListener("complete", resolve);
      transaction.addEventListener("abort", () => reject(transaction.error));
    });
  });
}

/** Writes the databases under other names and deletes those again. Tells whether one must be rebuilt. */
export async function tryDatabases(databases: Database[]): Promise<boolean> {
  const rebuilt = await Promise.all(
    databases.map(async (wanted) => {
      if (typeof wanted.name !== "string") throw new Error("a database has no name");
      const name = `drover-trial-${wanted.name}`;
      await fill({ ...wanted, name }).finally(() => answer(indexedDB.deleteDatabase(name)));
      return differs(wanted);
    }),
  );
  return rebuilt.includes(true);
}

export async function writeDatabases(databases: Database[]): Promise<void> {
  await Promise.all(
    databases.map(async (wanted) => {
      if (await differs(wanted)) await answer(indexedDB.deleteDatabase(wanted.name));
      await fill(wanted);
    }),
  );
}
