// Reads libfooting's headers, and writes all that depends on their layouts:
//   src/abi.mts   the structs, enums and functions, as tables and as types
//   OUT/abi.c    assertions with which the compiler confirms each offset
//   OUT/exports  the linker's flags
// A declaration that it can't read is an error. Usage: node describe.mjs OUT HEADER...
import { readFileSync, writeFileSync } from "node:fs";

const [out, ...headers] = process.argv.slice(2);
const SIZES = { bool: 1, char: 1, uint8_t: 1, uint16_t: 2, int: 4, uint32_t: 4, size_t: 4, float: 4, int64_t: 8, double: 8 };
/** It reads a file, and a module has none. */
const LEFT_OUT = ["footing_level_open"];
const abi = { structs: {}, enums: {}, functions: {} };

function parse(pattern, text) {
  const found = pattern.exec(text.trim());
  if (!found) throw new Error(`describe.mjs can't read: ${text.trim()}`);
  return found.slice(1);
}

/** `const char *a, b[3]` gives each name with its type. */
function declared(text) {
  const [type, names] = parse(/^(?:const )?(\w+) (.+)$/, text);
  return names.split(",").map((each) => {
    const [star, name, length] = parse(/^(\*?)(\w+)(?:\[(\d+)\])?$/, each);
    return [name, { type, ...(star && { pointer: true }), ...(length && { length: Number(length) }) }];
  });
}

function measure({ type, pointer, length = 1 }) {
  const word = pointer || abi.enums[type] ? 4 : SIZES[type];
  const { size, alignment } = word ? { size: word, alignment: word } : abi.structs[type];
  return { size: size * length, alignment };
}

function laidOut(body) {
  const struct = { size: 0, alignment: 1, fields: {} };
  const align = (to) => (struct.size = Math.ceil(struct.size / to) * to);
  for (const [name, field] of body.split(";").filter((text) => text.trim()).flatMap(declared)) {
    const { size, alignment } = measure(field);
    struct.fields[name] = { ...field, offset: align(alignment) };
    struct.size += size;
    struct.alignment = Math.max(struct.alignment, alignment);
  }
  align(struct.alignment);
  return struct;
}

function numbered(body) {
  const values = {};
  for (const each of body.split(",").filter((text) => text.trim())) {
    const [name, value] = parse(/^(\w+) = (\w+)$/, each);
    values[name] = values[value] ?? Number(value);
  }
  return values;
}

const source = headers.map((path) => readFileSync(path, "utf8")).join("\n")
  .replace(/\/\*.*?\*\/|#ifdef __cplusplus.*?#endif/gs, "").replace(/^#.*/gm, "").replace(/\s+/g, " ");
for (const [statement] of source.matchAll(/(?:[^;{]|\{.*?\})+(?=;)/g)) {
  if (/^ ?typedef struct \w+ \w+$/.test(statement)) continue;
  if (statement.includes("{")) {
    const [kind, body, name] = parse(/^typedef (struct|enum) \{(.*)\} (\w+)$/, statement);
    if (kind === "enum") abi.enums[name] = numbered(body);
    else abi.structs[name] = laidOut(body);
  } else {
    const [head, list] = parse(/^([^(]+)\((.*)\)$/, statement);
    const [[name, result]] = declared(head);
    const parameters = Object.fromEntries(list === "void" ? [] : list.split(",").flatMap(declared));
    if (!LEFT_OUT.includes(name)) abi.functions[name] = { result, parameters };
  }
}

/** What JavaScript gives for it, or else gets. A number in place of a pointer is an address. */
function spelt({ type, pointer, length }, given) {
  if (type === "char") return pointer ? "string | null" : "string";
  let item = type === "bool" ? "boolean" : "number";
  if (abi.structs[type]) item = `${given ? "Given" : "Got"}["${type}"]`;
  else if (abi.enums[type] && given) item = "number | string | null";
  if (length) return `readonly [${Array(length).fill(item).join(", ")}]`;
  if (!pointer || !given) return pointer ? "number" : item;
  return abi.structs[type] || SIZES[type] ? `number | ${item} | readonly (${item})[]` : "number";
}

const members = (fields, mark, given) =>
  `{ ${Object.entries(fields).map(([name, field]) => `${name}${mark}: ${spelt(field, given)}`).join("; ")} }`;
const table = (name, entries, spell) =>
  `export interface ${name} {\n${Object.entries(entries).map(([key, each]) => `  ${key}: ${spell(each)};\n`).join("")}}`;
const withoutError = (parameters) => Object.fromEntries(Object.entries(parameters).filter(([name]) => name !== "error"));

writeFileSync(new URL("src/abi.mts", import.meta.url), `// Made from libfooting's headers by describe.mjs. Don't edit it.
import type { Abi } from "./memory.mjs";
export const ABI: Abi = ${JSON.stringify({ sizes: SIZES, ...abi })};
${table("Given", abi.structs, ({ fields }) => members(fields, "?", true))}
${table("Got", abi.structs, ({ fields }) => members(fields, "", false))}
${table("Arguments", abi.functions, ({ parameters }) => members(withoutError(parameters), "", true).replace("{  }", "object"))}
`);
writeFileSync(`${out}/abi.c`, `#include "footing.h"\n${Object.entries(abi.structs).flatMap(([name, { size, fields }]) => [
  `_Static_assert(sizeof(${name}) == ${size}, "");\n`,
  ...Object.entries(fields).map(([field, { offset }]) => `_Static_assert(offsetof(${name}, ${field}) == ${offset}, "");\n`),
]).join("")}`);
writeFileSync(`${out}/exports`, ["calloc", "free", ...Object.keys(abi.functions)].map((name) => `-Wl,--export=${name}\n`).join(""));
