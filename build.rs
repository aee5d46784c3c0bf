//! Turns `grammar/llvm.lalrpop` into the parser that `src/text` includes.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=grammar");
    lalrpop::Configuration::new()
        .set_out_dir(std::env::var("OUT_DIR")?)
        .process_dir("grammar")
}
