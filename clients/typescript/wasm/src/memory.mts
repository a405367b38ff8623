/** Values in a module's memory, by the layouts that describe.mjs found in libfooting's headers. */

export interface CType {
  type: string;
  pointer?: boolean;
  length?: number;
}

export interface Abi {
  sizes: Record<string, number>;
  structs: Record<string, { size: number; alignment: number; fields: Record<string, CType & { offset: number }> }>;
  enums: Record<string, Record<string, number>>;
  functions: Record<string, { result: CType; parameters: Record<string, CType> }>;
}

/** A call that was refused, and changed nothing. Its `code` is one of the protocol's. */
export class LibraryError extends Error {
  override name = "LibraryError";

  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export interface Allocator {
  memory: { buffer: ArrayBuffer };
  calloc(count: number, size: number): number;
  free(address: number): void;
}

/** How one C type is handled. `name` is for the message if the value is wrong. */
export interface Codec {
  size: number;
  /** The one number that a function takes for it. */
  number(value: unknown, name: string): number;
  /** A struct keeps the fields that the value leaves out. */
  write(address: number, value: unknown, name: string): void;
  read(address: number): unknown;
}

const WORD = 2 ** 32;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

function refuse(name: string, wanted: string): never {
  throw new LibraryError("invalid", `${name} must be ${wanted}`);
}

/** By a scalar's type, or else by its size. */
const ACCESS: Record<string, [(view: DataView, at: number) => unknown, (view: DataView, at: number, value: number) => void]> = {
  1: [(view, at) => view.getUint8(at), (view, at, value) => view.setUint8(at, value)],
  2: [(view, at) => view.getUint16(at, true), (view, at, value) => view.setUint16(at, value, true)],
  4: [(view, at) => view.getUint32(at, true), (view, at, value) => view.setUint32(at, value, true)],
  bool: [(view, at) => view.getUint8(at) !== 0, (view, at, value) => view.setUint8(at, value)],
  float: [(view, at) => view.getFloat32(at, true), (view, at, value) => view.setFloat32(at, value, true)],
  double: [(view, at) => view.getFloat64(at, true), (view, at, value) => view.setFloat64(at, value, true)],
  int64_t: [(view, at) => view.getInt32(at + 4, true) * WORD + view.getUint32(at, true), (view, at, value) => {
    view.setUint32(at, value, true);
    view.setInt32(at + 4, Math.floor(value / WORD), true);
  }],
};

/** An enum also takes a word: "box" is FOOTING_BOX, "water" is FOOTING_MEDIUM_WATER, and null is 0. */
function checker(type: string, size: number, constants?: Record<string, number>): Codec["number"] {
  if (type === "bool") return (value, name) => (typeof value === "boolean" ? Number(value) : refuse(name, "true or false"));
  if (type === "double" || type === "float") return (value, name) => (typeof value === "number" ? value : refuse(name, "a number"));
  if (type === "int64_t") return (value, name) => (Number.isSafeInteger(value) ? (value as number) : refuse(name, "a whole number"));
  const words = new Map<unknown, number>(Object.entries(constants ?? {}).map(([key, value]) => [key.replace(/.*_/, "").toLowerCase(), value]));
  const most = 256 ** size - 1;
  const wanted = constants ? `one of ${[...words.keys()].join(", ")}` : `from 0 to ${most}`;
  return (value, name) => {
    if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most) return value;
    return constants && value === null ? 0 : (words.get(value) ?? refuse(name, wanted));
  };
}

export class Memory {
  readonly #borrowed: number[] = [];
  readonly #codecs = new Map<string, Codec>();
  #view: DataView;

  constructor(
    private readonly abi: Abi,
    private readonly allocator: Allocator,
  ) {
    this.#view = new DataView(allocator.memory.buffer);
  }

  /** Runs `use`, and then frees all that was allocated for it. */
  scoped<Result>(use: () => Result): Result {
    const kept = this.#borrowed.length;
    try {
      return use();
    } finally {
      while (this.#borrowed.length > kept) this.allocator.free(this.#borrowed.pop() ?? 0);
    }
  }

  /** That many bytes, zeroed. */
  allocate(size: number): number {
    const address = size < WORD ? this.allocator.calloc(size || 1, 1) >>> 0 : 0;
    if (!address) throw new LibraryError("system", "out of memory");
    this.#borrowed.push(address);
    this.refresh();
    return address;
  }

  /** Call it after whatever may have made the memory grow, which empties its old views. */
  refresh(): void {
    if (!this.#view.buffer.byteLength) this.#view = new DataView(this.allocator.memory.buffer);
  }

  /** A copy, followed by a zero. */
  copyIn(bytes: Uint8Array): number {
    const address = this.allocate(bytes.length + 1);
    new Uint8Array(this.#view.buffer).set(bytes, address);
    return address;
  }

  floats(address: number, count: number): Float32Array {
    return new Float32Array(this.#view.buffer, address, count).slice();
  }

  text(address: number): string {
    const bytes = new Uint8Array(this.#view.buffer, address);
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  /** Of a type that is no pointer or array. */
  named(type: string): Codec {
    let codec = this.#codecs.get(type);
    if (!codec) this.#codecs.set(type, (codec = this.#struct(type) ?? this.#scalar(type)));
    return codec;
  }

  codec({ type, pointer, length }: CType): Codec {
    return pointer ? this.#pointer(type) : length ? this.#array(type, length) : this.named(type);
  }

  /** A function takes such a value by its address. */
  #block(size: number, write: Codec["write"], read: Codec["read"]): Codec {
    const number = (value: unknown, name: string): number => {
      const address = this.allocate(size);
      write(address, value, name);
      return address;
    };
    return { size, number, write, read };
  }

  #struct(type: string): Codec | undefined {
    const struct = this.abi.structs[type];
    if (!struct) return undefined;
    const fields = Object.entries(struct.fields).map(([key, field]) => ({ key, offset: field.offset, codec: this.codec(field) }));
    const byKey = new Map(fields.map((field) => [field.key, field]));
    const blank: Record<string, unknown> = Object.fromEntries(fields.map(({ key }) => [key, null]));
    return this.#block(struct.size, (address, value, name) => {
      if (typeof value !== "object" || !value) refuse(name, "an object");
      for (const key in value) {
        const [field, each] = [byKey.get(key), (value as Record<string, unknown>)[key]];
        if (!field) throw new LibraryError("invalid", `${name} has no key "${key}"`);
        if (each !== undefined) field.codec.write(address + field.offset, each, key);
      }
    }, (address) => {
      const value = { ...blank };
      for (const { key, offset, codec } of fields) value[key] = codec.read(address + offset);
      return value;
    });
  }

  #array(type: string, length: number): Codec {
    const item = this.named(type);
    return this.#block(item.size * length, (address, value, name) => {
      const items = value as ArrayLike<unknown> | null | undefined;
      if (items?.length !== length) refuse(name, `${length} numbers`);
      for (let i = 0; i < length; i++) item.write(address + i * item.size, items[i], name);
    }, (address) => {
      if (type === "char") return this.text(address);
      const items = [];
      for (let i = 0; i < length; i++) items.push(item.read(address + i * item.size));
      return items;
    });
  }

  /** It takes null, a string, an address, one value or a list of them. */
  #pointer(type: string): Codec {
    const word = this.named("size_t");
    const number = (value: unknown, name: string): number => {
      if (value === null) return 0;
      if (type === "char") return typeof value === "string" ? this.copyIn(encoder.encode(value)) : refuse(name, "a string");
      if (typeof value === "number") return value;
      return (Array.isArray(value) ? this.#array(type, value.length) : this.named(type)).number(value, name);
    };
    const read = (address: number): unknown => {
      const target = word.read(address) as number;
      return type !== "char" ? target : target ? this.text(target) : null;
    };
    return { size: word.size, number, read, write: (address, value, name) => word.write(address, number(value, name), name) };
  }

  #scalar(type: string): Codec {
    // Enums are as wide as an int.
    const size = this.abi.sizes[type] ?? 4;
    const number = checker(type, size, this.abi.enums[type]);
    const [get, put] = ACCESS[type] ?? ACCESS[size] ?? refuse(type, "a type that memory.mts knows");
    return { size, number, write: (address, value, name) => put(this.#view, address, number(value, name)), read: (address) => get(this.#view, address) };
  }
}
