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

const WORD = 2 ** 32;
const encoder = new TextEncoder();
const decoder = new TextDecoder();

function refuse(name: string, wanted: string): never {
  throw new LibraryError("invalid", `${name} must be ${wanted}`);
}

export class Memory {
  readonly #borrowed: number[] = [];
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

  /** Zeroed room for that many. */
  allocate(type: string, count = 1): number {
    const address = count < WORD ? this.allocator.calloc(count || 1, this.#sizeOf(type)) >>> 0 : 0;
    if (!address) throw new LibraryError("system", "out of memory");
    this.#borrowed.push(address);
    this.refresh();
    return address;
  }

  /** Call it after whatever may have made the memory grow, which empties its old views. */
  refresh(): void {
    if (this.#view.buffer !== this.allocator.memory.buffer) this.#view = new DataView(this.allocator.memory.buffer);
  }

  /** A copy, followed by a zero. */
  copyIn(bytes: Uint8Array): number {
    const address = this.allocate("char", bytes.length + 1);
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

  /** The one number that a function takes for it, or that a field holds. */
  number({ type, pointer, length }: CType, value: unknown, name: string): number {
    if (pointer || length) return this.#address(type, length, value, name);
    if (type === "bool") return typeof value === "boolean" ? Number(value) : refuse(name, "true or false");
    const words = this.abi.enums[type];
    if (words && typeof value !== "number") return value === null ? 0 : this.#choose(words, value, name);
    if (typeof value !== "number") refuse(name, "a number");
    if (type === "double" || type === "float") return value;
    if (type === "int64_t") return Number.isSafeInteger(value) ? value : refuse(name, "a whole number");
    const most = 256 ** this.#sizeOf(type) - 1;
    return Number.isInteger(value) && value >= 0 && value <= most ? value : refuse(name, `from 0 to ${most}`);
  }

  /** A struct keeps the fields that the value leaves out. */
  write(address: number, field: CType, value: unknown, name: string): void {
    const { type, pointer, length } = field;
    const struct = pointer ? undefined : this.abi.structs[type];
    if (length) return this.#writeAll(address, type, length, value, name);
    if (!struct) return this.#put(address, pointer ? "size_t" : type, this.number(field, value, name));
    if (typeof value !== "object" || !value) refuse(name, "an object");
    for (const [key, each] of Object.entries(value)) {
      const inner = Object.hasOwn(struct.fields, key) ? struct.fields[key] : undefined;
      if (!inner) throw new LibraryError("invalid", `${name} has no key "${key}"`);
      if (each !== undefined) this.write(address + inner.offset, inner, each, key);
    }
  }

  read(address: number, { type, pointer, length }: CType): unknown {
    if (pointer) {
      const target = this.#get(address, "size_t");
      return type !== "char" ? target : target ? this.text(target) : null;
    }
    if (length) {
      if (type === "char") return this.text(address);
      const items = [];
      for (let i = 0; i < length; i++) items.push(this.read(address + i * this.#sizeOf(type), { type }));
      return items;
    }
    const struct = this.abi.structs[type];
    if (!struct) return type === "bool" ? this.#get(address, type) !== 0 : this.#get(address, type);
    const value: Record<string, unknown> = {};
    for (const key in struct.fields) {
      const field = struct.fields[key];
      if (field) value[key] = this.read(address + field.offset, field);
    }
    return value;
  }

  /** Enums are as wide as an int. */
  #sizeOf(type: string): number {
    return this.abi.sizes[type] ?? this.abi.structs[type]?.size ?? 4;
  }

  /** "box" is FOOTING_BOX, and "water" is FOOTING_MEDIUM_WATER. */
  #choose(words: Record<string, number>, word: unknown, name: string): number {
    const choices = Object.entries(words).map(([key, value]) => [key.replace(/.*_/, "").toLowerCase(), value] as const);
    return choices.find(([each]) => each === word)?.[1] ?? refuse(name, `one of ${choices.map(([each]) => each).join(", ")}`);
  }

  #address(type: string, length: number | undefined, value: unknown, name: string): number {
    if (!length && value === null) return 0;
    if (type === "char") return typeof value === "string" ? this.copyIn(encoder.encode(value)) : refuse(name, "a string");
    if (!length && typeof value === "number") return value;
    const items = length || Array.isArray(value) ? (value as unknown[]) : [value];
    const count = length ?? items.length;
    const address = this.allocate(type, count);
    this.#writeAll(address, type, count, items, name);
    return address;
  }

  #writeAll(address: number, type: string, count: number, value: unknown, name: string): void {
    const items = value as ArrayLike<unknown> | null | undefined;
    if (items?.length !== count) refuse(name, `${count} numbers`);
    for (let i = 0; i < count; i++) this.write(address + i * this.#sizeOf(type), { type }, items[i], name);
  }

  #put(address: number, type: string, value: number): void {
    const size = this.#sizeOf(type);
    if (type === "double") this.#view.setFloat64(address, value, true);
    else if (type === "float") this.#view.setFloat32(address, value, true);
    else if (size === 1) this.#view.setUint8(address, value);
    else if (size === 2) this.#view.setUint16(address, value, true);
    else this.#view.setUint32(address, value, true);
    if (type === "int64_t") this.#view.setInt32(address + 4, Math.floor(value / WORD), true);
  }

  #get(address: number, type: string): number {
    const view = this.#view;
    if (type === "double") return view.getFloat64(address, true);
    if (type === "float") return view.getFloat32(address, true);
    if (type === "int64_t") return view.getInt32(address + 4, true) * WORD + view.getUint32(address, true);
    const size = this.#sizeOf(type);
    return size === 1 ? view.getUint8(address) : size === 2 ? view.getUint16(address, true) : view.getUint32(address, true);
  }
}
