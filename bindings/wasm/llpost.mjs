// Runs passes through llpost's C interface, built for WebAssembly. It needs nothing of its host, so browsers can use it.

// The fields of the structs in llpost.h, by position: each is four bytes here.
const BYTES = { data: 0, size: 1 };
const ERROR = { kind: 0, text: 1, line: 4, column: 5 };
const WARNING = { kind: 0, message: 1 };
const REPORT = { warnings: 0, warningCount: 1 };

/** Instantiates the bytes of `llpost.wasm`. */
export async function load(wasm) {
  const { exports } = (await WebAssembly.instantiate(wasm)).instance;

  // Any call may grow the memory, which detaches older views of it.
  const memory = () => new Uint8Array(exports.memory.buffer);
  const word = (address, position) => new DataView(exports.memory.buffer).getUint32((address >>> 0) + 4 * position, true);
  const string = (address) => new TextDecoder().decode(memory().subarray(address, memory().indexOf(0, address)));

  /** Runs `passes` on the bytes `text`, and gives `{ text, warnings }`. Errors have `kind`, `line` and `column`. */
  function run(name, text, passes = "default") {
    const owned = [];
    const own = (object) => {
      owned.push(object);
      return object;
    };
    const copyIn = (bytes) => {
      const data = word(own(exports.llpost_bytes_new(bytes.length)), BYTES.data);
      memory().set(bytes, data);
      return data;
    };
    const stringIn = (value) => copyIn(new TextEncoder().encode(value));
    const check = (error) => {
      if (!own(error)) return;
      const [kind, line, column] = [string(word(error, ERROR.kind)), word(error, ERROR.line), word(error, ERROR.column)];
      throw Object.assign(new Error(string(word(error, ERROR.text))), { kind, line, column });
    };

    try {
      const results = copyIn(new Uint8Array(8));
      const take = (position) => own(word(results, position));
      check(exports.llpost_source_new(stringIn(name), copyIn(text), text.length, results));
      check(exports.llpost_source_run(take(0), stringIn(passes), 0, results, results + 4));
      const [module, report] = [take(0), take(1)];
      check(exports.llpost_module_print(module, 0, results));
      const printed = take(0);
      const start = word(printed, BYTES.data);
      const warning = (_, position) => {
        const found = word(word(report, REPORT.warnings), position);
        return { kind: string(word(found, WARNING.kind)), message: string(word(found, WARNING.message)) };
      };
      return {
        text: memory().slice(start, start + word(printed, BYTES.size)),
        warnings: Array.from({ length: word(report, REPORT.warningCount) }, warning),
      };
    } finally {
      owned.forEach((object) => exports.llpost_free(object));
    }
  }

  return { run };
}
