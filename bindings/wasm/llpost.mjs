// llpost's C interface, built for WebAssembly, as JavaScript objects. It needs nothing of its host, so browsers can use it.
// Each method calls the function of llpost.h that has its name, and gives that function's structs as plain objects.

// The fields of those structs, in order. An array is a list of pointers, and stands for the count that follows it too.
const WARNING = { kind: "string", message: "string" };
const COUNT = { action: "string", kind: "string", count: "u32" };
const CHANGE = { action: "string", kind: "string", name: "string", detail: "string" };
const REPORT = { warnings: [WARNING], passes: [{ name: "string", summary: "string", counts: [COUNT], changes: [CHANGE] }] };
const FAULT = { kind: "string", text: "string", message: "string", file: "string", line: "u32", column: "u32" };
const ERROR = { ...FAULT, others: [FAULT] };
const BYTES = { data: "bytes" };
const LIBRARY_FILES = { items: [{ name: "string", constant: "string" }] };
const IMAGE = { name: "string", entryPoints: ["string"], module: "module", deviceLibrary: "string", properties: "string" };
const IMAGES = { images: [IMAGE], warnings: [WARNING] };
const SYMBOL = {
  name: "string", kind: "string", linkage: "string", rootReason: "string", line: "u32",
  isDefinition: "bool", isKernel: "bool", isLive: "bool", isUndefined: "bool",
  ownInstructions: "u64", ownBytes: "u64", retainedInstructions: "u64", retainedBytes: "u64",
};
const SYMBOLS = { symbols: [SYMBOL], warnings: [WARNING] };
const USE = { symbol: "string", kind: "string", line: "u32" };
const USERS = { items: [USE] };
const PATH = { root: "string", reason: "string", steps: [USE] };
const DIFFERENCES = { items: [{ subject: "string", lines: ["string"], isInOld: "bool", isInNew: "bool" }] };
const ATTACHMENT = { kind: "string", node: "value" };
const INSTRUCTION = {
  opcode: "string", result: "value", callee: "string",
  operands: ["value"], arguments: ["value"], attachments: [ATTACHMENT], line: "u32",
};
const MODULE_VIEW = { triple: "string", namedMetadata: [{ name: "string", rows: ["value"] }] };
const SYMBOL_VIEW = {
  valueType: "string", callingConvention: "string", attributes: ["string"], attachments: [ATTACHMENT],
  initializer: "value", parameters: ["value"], blocks: [{ name: "string", instructions: [INSTRUCTION] }],
};
const VALUE_VIEW = {
  text: "string", valueType: "string", symbol: "string", nodeKind: "string", fieldName: "string",
  string: "bytes", parts: ["value"], integer: "i64", isInteger: "bool",
};

/** The options that are lists or maps, each with the function that adds one member. */
const ADDERS = { keep: "keep", entries: "entry", specConstants: "spec_constant", definitions: "definition", copiedVariables: "copied_variable" };

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Instantiates the bytes of `llpost.wasm`. */
export async function load(wasm) {
  const { exports } = (await WebAssembly.instantiate(wasm)).instance;

  // Any call may grow the memory, which detaches older views of it.
  const memory = () => new Uint8Array(exports.memory.buffer);
  const numbers = () => new DataView(exports.memory.buffer);
  const word = (address) => numbers().getUint32(address, true);

  const collector = new FinalizationRegistry(exports.llpost_free);

  /** An object of the library. The garbage collector frees it in the end, and `free` does so at once. */
  class Owned {
    #address;
    constructor(address) {
      this.#address = address;
      collector.register(this, address, this);
    }
    get address() {
      if (!this.#address) throw new TypeError("the object has been freed");
      return this.#address;
    }
    free() {
      collector.unregister(this);
      exports.llpost_free(this.#address);
      this.#address = 0;
    }
  }

  /** What a pointer of `type` points at. `owner` is the view that holds the values in it. */
  function follow(address, type, owner) {
    if (!address) return null;
    if (type === "string") return new TextDecoder().decode(memory().subarray(address, memory().indexOf(0, address)));
    if (type === "module") return new Module(call("module_clone", [address], 1)[0]);
    if (type === "value") return new Value(address, owner);
    const take = (size) => {
      address = Math.ceil(address / size) * size + size;
      return address - size;
    };
    const field = (type) => {
      if (type === "bool") return memory()[take(1)] !== 0;
      if (type === "u32") return word(take(4));
      if (type === "u64") return Number(numbers().getBigUint64(take(8), true));
      if (type === "i64") return numbers().getBigInt64(take(8), true);
      const pointer = word(take(4));
      if (type !== "bytes" && !Array.isArray(type)) return follow(pointer, type, owner);
      const length = word(take(4));
      if (type === "bytes") return pointer ? memory().slice(pointer, pointer + length) : null;
      return Array.from({ length }, (_, position) => follow(word(pointer + 4 * position), type[0], owner));
    };
    return Object.fromEntries(Object.entries(type).map(([name, type]) => [name, field(type)]));
  }

  /** Reads a struct that holds no values, and frees it. */
  function consume(address, type) {
    const found = follow(address, type);
    exports.llpost_free(address);
    return found;
  }

  const view = (address, type) => follow(address, type, new Owned(address));

  /** Calls `llpost_NAME`, and gives its results or throws its error. Bytes and arrays go in with their lengths. */
  function call(name, args, resultCount = 0) {
    const temporary = [];
    const copyIn = (bytes) => {
      temporary.push(exports.llpost_bytes_new(bytes.length) >>> 0);
      const data = word(temporary.at(-1));
      memory().set(bytes, data);
      return data;
    };
    const lower = (arg) => {
      if (typeof arg === "string") return [copyIn(new TextEncoder().encode(arg))];
      if (arg instanceof Uint8Array) return [copyIn(arg), arg.length];
      if (Array.isArray(arg)) return [copyIn(new Uint8Array(Uint32Array.from(arg.flatMap(lower)).buffer)), arg.length];
      return [arg?.address ?? Number(arg ?? 0)];
    };
    try {
      const results = Array.from({ length: resultCount }, () => copyIn(new Uint8Array(4)));
      const error = consume(exports[`llpost_${name}`](...args.flatMap(lower), ...results) >>> 0, ERROR);
      if (!error) return results.map(word);
      const { text, kind, file, line, column, others } = error;
      throw Object.assign(new Error(text), { kind, file, line, column, others });
    } finally {
      temporary.forEach((bytes) => exports.llpost_free(bytes));
    }
  }

  function set(prefix, target, name, value) {
    const setter = `${prefix}_set_${snakeCase(name)}`;
    if (!exports[`llpost_${setter}`]) throw new TypeError(`there is no setting \`${name}\``);
    call(setter, [target, value]);
  }

  /** Like `call`, with options such as `{ keep: ["main"], definitions: { N: "4" }, verify: true }` after `args`. */
  function job(name, args, given = {}, resultCount = 0) {
    const [options] = call("options_new", [], 1);
    try {
      for (const [key, value] of Object.entries(given)) {
        if (Object.hasOwn(ADDERS, key)) {
          const members = ["keep", "entries"].includes(key) ? value.map((item) => [item]) : Object.entries(value);
          members.forEach((member) => call(`options_add_${ADDERS[key]}`, [options, ...member.map(String)]));
        } else {
          set("options", options, key, value);
        }
      }
      return call(name, [...args, options], resultCount);
    } finally {
      exports.llpost_free(options);
    }
  }

  const made = ([module, report]) => ({ module: new Module(module), ...consume(report, REPORT) });

  /** A wrong pointer would corrupt the library's memory. */
  function all(objects, Class) {
    if (!objects.every((object) => object instanceof Class)) throw new TypeError(`expected a ${Class.name}`);
    return objects;
  }

  /** Text, bitcode or a container, as a string or as bytes. No call changes it, so a library is loaded once. */
  class Source extends Owned {
    constructor(name, input) {
      const bytes = typeof input === "string" ? new TextEncoder().encode(input) : new Uint8Array(input);
      super(call("source_new", [name, bytes], 1)[0]);
    }
    run = (passes = "default", options) => made(job("source_run", [this, passes], options, 2));
    extract = (globs, recursive, options) => made(job("source_extract", [this, globs, recursive], options, 2));
    syclPostLink = (flags, target, options) => consume(job("sycl_post_link", [this, flags, target], options, 1)[0], IMAGES);
  }

  class Module extends Owned {
    clone = () => new Module(call("module_clone", [this], 1)[0]);
    run = (passes = "default", options) => consume(job("module_run", [this, passes], options, 1)[0], REPORT);
    convert = (dialect) => consume(job("module_convert", [this, dialect], {}, 1)[0], REPORT).warnings;
    verify = () => consume(job("module_verify", [this], {}, 1)[0], REPORT).warnings;
    print = () => consume(job("module_print", [this], {}, 1)[0], BYTES).data;
    toBitcode = () => consume(job("module_to_bitcode", [this], {}, 1)[0], BYTES).data;
    overrideOthers = () => void call("module_override_others", [this]);
    split = (options) => consume(job("module_split", [this], options, 1)[0], IMAGES);

    symbols = (options) => consume(job("module_symbols", [this], options, 1)[0], SYMBOLS);
    why = (name, options) => consume(job("module_why", [this, name], options, 1)[0], PATH);
    users = (name) => consume(call("module_users", [this, name], 1)[0], USERS).items;
    differences = (newer) => consume(call("module_differences", all([this, newer], Module), 1)[0], DIFFERENCES).items;
    requireDefined = (allowed = [], options) => void job("module_require_defined", [this, allowed], options);
    view = () => view(call("module_view", [this], 1)[0], MODULE_VIEW);
    viewSymbol = (name) => view(call("module_view_symbol", [this, name], 1)[0], SYMBOL_VIEW);

    rename = (symbol, name) => void call("module_rename", [this, symbol, name]);
    setLinkage = (symbol, linkage) => void call("module_set_linkage", [this, symbol, linkage]);
    addAttribute = (symbol, attribute) => void call("module_add_attribute", [this, symbol, attribute]);
    removeAttribute = (symbol, key) => call("module_remove_attribute", [this, symbol, key], 1)[0] !== 0;
    replaceUses = (symbol, replacement) => void call("module_replace_uses", [this, symbol, replacement]);
    remove = (...symbols) => void call("module_remove", [this, symbols]);
  }

  class Value {
    constructor(address, owner) {
      // While a value can be reached, the view that holds it is not collected.
      Object.assign(this, { address, owner });
    }
    view() {
      return view(call("value_view", [this], 1)[0], VALUE_VIEW);
    }
    equals(other) {
      return call("value_equals", all([this, other], Value), 1)[0] !== 0;
    }
  }

  /** A GPU such as "sm_80", with switches such as `{ flushDenormals: true }`. */
  class Gpu extends Owned {
    constructor(name, switches = {}) {
      super(call("gpu_new", [name], 1)[0]);
      Object.entries(switches).forEach(([key, value]) => set("gpu", this, key, value));
    }
    libraryFiles = (modules) => consume(call("gpu_library_files", [this, all(modules, Module)], 1)[0], LIBRARY_FILES).items;
    link = (modules, libraries = [], options) =>
      made(job("gpu_link", [this, all(modules, Module), all(libraries, Source)], options, 2));
  }

  const link = (modules, libraries = [], options) =>
    made(job("link", [all(modules, Module), all(libraries, Source)], options, 2));

  /** Runs `passes` on `input`, and gives `{ text, warnings }`. Errors have `kind`, `line` and `column`. */
  function run(name, input, passes = "default", options) {
    const source = new Source(name, input);
    try {
      const { module, warnings } = source.run(passes, options);
      const text = module.print();
      module.free();
      return { text, warnings };
    } finally {
      source.free();
    }
  }

  return { run, link, Source, Gpu };
}
