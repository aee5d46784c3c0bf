// Prunes a module and prints it: node prune.mjs llpost.wasm INPUT.ll

import { readFile } from "node:fs/promises";

import { load } from "./llpost.mjs";

const [wasm, input] = process.argv.slice(2);
try {
  if (!input) throw new Error("usage: node prune.mjs llpost.wasm INPUT.ll");
  const llpost = await load(await readFile(wasm));
  const { text, warnings } = llpost.run(input, await readFile(input));
  warnings.forEach((warning) => console.error(`warning: ${warning.message}`));
  process.stdout.write(text);
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
