/** One instance of the module, whose C functions are called with their parameters by name. */

import { ABI, type Arguments, type Got } from "./abi.mjs";
import { type Abi, type Allocator, LibraryError, Memory } from "./memory.mjs";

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
  readonly #functions: Record<string, (named: object) => number>;

  constructor(instance: WebAssembly.Instance) {
    const exports = instance.exports as unknown as Exports;
    this.memory = new Memory(ABI, exports);
    this.#functions = Object.fromEntries(Object.entries(ABI.functions).map(([name, signature]) =>
      [name, this.#bind(exports[name as keyof Arguments], signature)]));
  }

  /** Throws what it leaves in its `error`. A struct that it returns is given by its address, and lasts for the scope. */
  call<Name extends keyof Arguments>(name: Name, named: Arguments[Name]): number {
    return this.#functions[name]?.(named) ?? 0;
  }

  /** The struct that `fill` writes at the address that it is given. */
  filled<Type extends keyof Got>(type: Type, fill: (address: number) => unknown): Got[Type] {
    return this.memory.scoped(() => {
      const codec = this.memory.named(type);
      const address = this.memory.allocate(codec.size);
      fill(address);
      return codec.read(address) as Got[Type];
    });
  }

  #bind(exported: Exports[keyof Arguments], { result, parameters }: Abi["functions"][string]): (named: object) => number {
    const { memory } = this;
    const returnedSize = (!result.pointer && ABI.structs[result.type]?.size) || 0;
    const taken = Object.entries(parameters).filter(([key]) => key !== "error")
      .map(([key, type]) => ({ key, codec: memory.codec(type), isWide: type.type === "int64_t" && !type.pointer }));
    return (named) => {
      const returned = returnedSize && memory.allocate(returnedSize);
      let answer = 0;
      const run = (...error: number[]): void => {
        const values: (number | bigint)[] = returned ? [returned] : [];
        for (const { key, codec, isWide } of taken) {
          const value = codec.number((named as Record<string, unknown>)[key], key);
          values.push(isWide ? BigInt(value) : value);
        }
        answer = exported(...values, ...error) >>> 0;
        memory.refresh();
      };
      const failure = parameters.error ? this.filled("FootingError", run) : void memory.scoped(run);
      if (failure?.status) throw new LibraryError(codeOf(failure.status), failure.message);
      return returned || answer;
    };
  }
}
