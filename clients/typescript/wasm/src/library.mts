/** One instance of the module, whose C functions are called with their parameters by name. */

import { ABI, type Arguments, type Got } from "./abi.mjs";
import { type Allocator, LibraryError, Memory } from "./memory.mjs";

type Exports = Allocator & Record<keyof Arguments, (...values: (number | bigint)[]) => number>;

function codeOf(status: number): string {
  const [name = "refused"] = Object.entries(ABI.enums.FootingStatus ?? {}).find(([, value]) => value === status) ?? [];
  return name.replace("FOOTING_", "").toLowerCase();
}

/** The C library's snprintf brings in the rest of its stdio, which nothing calls. */
const WASI = new Proxy({}, {
  get: (_, name) => () => {
    throw new LibraryError("system", `the module has no files, and called ${String(name)}`);
  },
});

export async function instantiate(module: BufferSource): Promise<Library> {
  return new Library((await WebAssembly.instantiate(module, { wasi_snapshot_preview1: WASI })).instance);
}

export class Library {
  readonly memory: Memory;
  readonly #exports: Exports;

  constructor(instance: WebAssembly.Instance) {
    this.#exports = instance.exports as unknown as Exports;
    this.memory = new Memory(ABI, this.#exports);
  }

  /** Throws what it leaves in its `error`. A struct that it returns is given by its address, and lasts for the scope. */
  call<Name extends keyof Arguments>(name: Name, named: Arguments[Name]): number {
    const { memory } = this;
    const { result, parameters } = ABI.functions[name] ?? { result: { type: "void" }, parameters: {} };
    const returned = !result.pointer && ABI.structs[result.type] ? memory.allocate(result.type) : 0;
    return memory.scoped(() => {
      const error = parameters.error ? memory.allocate("FootingError") : 0;
      const values: (number | bigint)[] = returned ? [returned] : [];
      for (const [key, type] of Object.entries(parameters)) {
        const value = key === "error" ? error : memory.number(type, (named as Record<string, unknown>)[key], key);
        values.push(type.type === "int64_t" && !type.pointer ? BigInt(value) : value);
      }
      const value = this.#exports[name](...values);
      memory.refresh();
      const { status, message } = error ? this.read("FootingError", error) : { status: 0, message: "" };
      if (status) throw new LibraryError(codeOf(status), message);
      return returned || value >>> 0;
    });
  }

  /** The struct that `fill` writes at the address that it is given. */
  filled<Type extends keyof Got>(type: Type, fill: (address: number) => unknown): Got[Type] {
    return this.memory.scoped(() => {
      const address = this.memory.allocate(type);
      fill(address);
      return this.read(type, address);
    });
  }

  read<Type extends keyof Got>(type: Type, address: number): Got[Type] {
    return this.memory.read(address, { type }) as Got[Type];
  }
}
