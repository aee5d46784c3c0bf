// llpost's C interface, built for WebAssembly, as JavaScript objects. It needs nothing of its host, so browsers can use it.
// Each method calls the function of llpost.h that has its name, and gives that function's structs as plain objects.

// The fields of those structs, in order. An array or some bytes stand for the count that follows them too.
// `UPDATE_HEADER=1 cargo test -p llpost-c-header` writes this table.
const STRUCTS = {
  Error: { kind: "string", text: "string", message: "string", file: "string", line: "u32", column: "u32", others: ["Error"] },
  LibraryFile: { name: "string", constant: "string" },
  LibraryFiles: { items: ["LibraryFile"] },
  Warning: { kind: "string", message: "string" },
  Count: { action: "string", kind: "string", count: "u32" },
  Change: { action: "string", kind: "string", name: "string", detail: "string" },
  PassReport: { name: "string", summary: "string", counts: ["Count"], changes: ["Change"] },
  Report: { warnings: ["Warning"], passes: ["PassReport"] },
  Image: { name: "string", entryPoints: ["string"], module: "Module", deviceLibrary: "string", properties: "string" },
  Images: { items: ["Image"], warnings: ["Warning"] },
  Bytes: { data: "bytes" },
  KernelParameter: { name: "string", valueType: "string", size: "u64", alignment: "u64", offset: "u64", addressSpace: "u32", isPointer: "bool" },
  Kernel: { name: "string", parameters: ["KernelParameter"], parameterBytes: "u64", workGroupBytes: "u64", maxThreads: "u32", requiredX: "u32", requiredY: "u32", requiredZ: "u32", minOccupancy: "u32", hasDynamicWorkGroupMemory: "bool" },
  HostVariable: { name: "string", size: "u64", alignment: "u64", addressSpace: "u32", isConstant: "bool" },
  Kernels: { kernels: ["Kernel"], variables: ["HostVariable"] },
  Symbol: { name: "string", kind: "string", linkage: "string", rootReason: "string", line: "u32", isDefinition: "bool", isKernel: "bool", isLive: "bool", isUndefined: "bool", ownInstructions: "u64", ownBytes: "u64", retainedInstructions: "u64", retainedBytes: "u64" },
  Symbols: { items: ["Symbol"], warnings: ["Warning"] },
  Use: { symbol: "string", kind: "string", line: "u32" },
  Path: { root: "string", reason: "string", steps: ["Use"] },
  Users: { items: ["Use"] },
  Difference: { subject: "string", lines: ["string"], isInOld: "bool", isInNew: "bool" },
  Differences: { items: ["Difference"] },
  NamedMetadata: { name: "string", rows: ["Value"] },
  ModuleView: { triple: "string", namedMetadata: ["NamedMetadata"] },
  Attachment: { kind: "string", node: "Value" },
  Instruction: { opcode: "string", result: "Value", callee: "string", operands: ["Value"], arguments: ["Value"], attachments: ["Attachment"], line: "u32" },
  Block: { name: "string", instructions: ["Instruction"] },
  SymbolView: { valueType: "string", callingConvention: "string", attributes: ["string"], attachments: ["Attachment"], initializer: "Value", parameters: ["Value"], blocks: ["Block"] },
  ValueView: { text: "string", valueType: "string", symbol: "string", nodeKind: "string", fieldName: "string", string: "bytes", parts: ["Value"], integer: "i64", isInteger: "bool" },
};

/** The options that are lists, and those that are maps, each with the function that adds one member. */
const LISTS = { keep: "keep", entries: "entry", copiedVariables: "copied_variable" };
const MAPS = { specConstants: "spec_constant", definitions: "definition" };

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
    if (type === "Module") return new Module(call("module_clone", [address], 1)[0]);
    if (type === "Value") return new Value(address, owner);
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
    return Object.fromEntries(Object.entries(STRUCTS[type]).map(([name, type]) => [name, field(type)]));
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
      const error = consume(exports[`llpost_${name}`](...args.flatMap(lower), ...results) >>> 0, "Error");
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
        if (Object.hasOwn(LISTS, key)) {
          value.forEach((item) => call(`options_add_${LISTS[key]}`, [options, String(item)]));
        } else if (Object.hasOwn(MAPS, key)) {
          Object.entries(value).forEach((pair) => call(`options_add_${MAPS[key]}`, [options, ...pair.map(String)]));
        } else {
          set("options", options, key, value);
        }
      }
      return call(name, [...args, options], resultCount);
    } finally {
      exports.llpost_free(options);
    }
  }

  const made = ([module, report]) => ({ module: new Module(module), ...consume(report, "Report") });

  /** Reads a struct whose list `items` has a better name here. */
  function consumeList(address, type, name) {
    const { items, ...rest } = consume(address, type);
    return { [name]: items, ...rest };
  }

  /** An item of metadata as the library takes it: a number, a string, or `{ symbol: name }`. */
  const item = (given) => (typeof given === "number" ? `${given}` : typeof given === "string" ? `!${given}` : `@${given.symbol}`);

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
    syclPostLink = (flags, target, options) => consumeList(job("sycl_post_link", [this, flags, target], options, 1)[0], "Images", "images");
  }

  class Module extends Owned {
    clone = () => new Module(call("module_clone", [this], 1)[0]);
    run = (passes = "default", options) => consume(job("module_run", [this, passes], options, 1)[0], "Report");
    convert = (dialect) => consume(job("module_convert", [this, dialect], {}, 1)[0], "Report").warnings;
    verify = () => consume(job("module_verify", [this], {}, 1)[0], "Report").warnings;
    print = (dialect) => consume(job("module_print", [this], { dialect }, 1)[0], "Bytes").data;
    toBitcode = (dialect) => consume(job("module_to_bitcode", [this], { dialect }, 1)[0], "Bytes").data;
    overrideOthers = () => void call("module_override_others", [this]);
    split = (options) => consumeList(job("module_split", [this], options, 1)[0], "Images", "images");

    symbols = (options) => consumeList(job("module_symbols", [this], options, 1)[0], "Symbols", "symbols");
    kernels = (options) => consume(job("module_kernels", [this], options, 1)[0], "Kernels");
    why = (name, options) => consume(job("module_why", [this, name], options, 1)[0], "Path");
    users = (name) => consume(call("module_users", [this, name], 1)[0], "Users").items;
    differences = (newer) => consume(call("module_differences", all([this, newer], Module), 1)[0], "Differences").items;
    requireDefined = (allowed = [], options) => void job("module_require_defined", [this, allowed], options);
    view = () => view(call("module_view", [this], 1)[0], "ModuleView");
    viewSymbol = (name) => view(call("module_view_symbol", [this, name], 1)[0], "SymbolView");

    rename = (symbol, name) => void call("module_rename", [this, symbol, name]);
    setLinkage = (symbol, linkage) => void call("module_set_linkage", [this, symbol, linkage]);
    addAttribute = (symbol, attribute) => void call("module_add_attribute", [this, symbol, attribute]);
    removeAttribute = (symbol, key) => call("module_remove_attribute", [this, symbol, key], 1)[0] !== 0;
    replaceUses = (symbol, replacement) => void call("module_replace_uses", [this, symbol, replacement]);
    remove = (...symbols) => void call("module_remove", [this, symbols]);

    setTriple = (triple) => void call("module_set_triple", [this, triple]);
    setDataLayout = (layout) => void call("module_set_data_layout", [this, layout]);
    setFlag = (behavior, key, value) => void call("module_set_flag", [this, behavior, key, item(value)]);
    addNamedMetadata = (name, row) => void call("module_add_named_metadata", [this, name, row.map(item)]);
    removeNamedMetadata = (name) => void call("module_remove_named_metadata", [this, name]);
    setCallingConvention = (symbol, convention) => void call("module_set_calling_convention", [this, symbol, convention]);
    makeKernel = (symbol, { maxThreads, requiredX, requiredY, requiredZ, minOccupancy } = {}) =>
      void call("module_make_kernel", [this, symbol, maxThreads, requiredX, requiredY, requiredZ, minOccupancy]);
  }

  class Value {
    constructor(address, owner) {
      // While a value can be reached, the view that holds it is not collected.
      Object.assign(this, { address, owner });
    }
    view() {
      return view(call("value_view", [this], 1)[0], "ValueView");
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
    libraryFiles = (modules) => consume(call("gpu_library_files", [this, all(modules, Module)], 1)[0], "LibraryFiles").items;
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
