//! `llpost sycl-post-link`: the command line and the files of Intel's tool.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap_lex::OsStrExt;
use llpost::sycl::{self, Flags, Image};
use llpost::{ErrorKind, Options, Pipeline};

use super::intels_tool;
use crate::bitcode::{Assembler, Disassembler};
use crate::console::{self, Failure};
use crate::output::Batch;
use crate::progress::Progress;
use crate::{input, output};

pub const NAME: &str = "sycl-post-link";

const HELP: &str = "\
Stands in for Intel's sycl-post-link under the DPC++ 2022 and 2025 drivers.

Usage: llpost sycl-post-link [FLAGS] [-o [TARGET,]FILE.table]... INPUT

Flags take one dash or two:
  -split=auto|source|kernel      Group the entry points into images
  -spec-const=native|emulation   Lower specialization constants (2022: rt, default)
  -split-esimd                   Give ESIMD entry points images of their own
  -lower-esimd                   Lower the ESIMD code of DPC++ 2025
  -properties, -symbols          Write a .prop and a .sym file for each image
  -ir-output-only                Write one module to the output, and no table
  -S                             Write text instead of bitcode
  --out-dir=DIR                  Where the images go, if not beside the table
  --device-lib-dir=DIR           Where the bfloat16 device libraries are
  --llvm-dis=PROGRAM             Read bitcode through this program
  --llvm-as=PROGRAM              Write bitcode through this program
  --threads=N                    The most threads to use
  --verify                       Verify the input and each image
  --version                      Print the version

The drivers' -emit-*, -device-globals and -O* flags are taken too.
The ESIMD code of DPC++ 2022, sanitizers and OpenMP offload tables are refused with an error.
Under the name sycl-post-link, as `llpost install-shims` gives it, such a job goes to Intel's tool.
";

/// The flags that concern files. The library reads the rest.
#[derive(Default)]
struct Arguments {
    input: Option<PathBuf>,
    outputs: Vec<OsString>,
    out_dir: Option<PathBuf>,
    device_lib_dir: Option<PathBuf>,
    llvm_dis: Option<OsString>,
    llvm_as: Option<OsString>,
    text: bool,
    ir_output_only: bool,
    properties: bool,
    symbols: bool,
    help: bool,
    version: bool,
    /// The arguments that Intel's tool takes too.
    for_intel: Vec<OsString>,
    options: Options,
    flags: Vec<String>,
}

impl Arguments {
    fn parse(arguments: &[OsString]) -> Result<Self, Failure> {
        let (mut parsed, mut rest) = (Self::default(), arguments.iter());
        // One for each core.
        parsed.options.threads = 0;
        while let Some(argument) = rest.next() {
            let position = arguments.len() - rest.len() - 1;
            let text = argument.to_string_lossy();
            if !text.starts_with('-') || text == "-" {
                if parsed.input.replace(argument.into()).is_some() {
                    return Err(Failure::Usage(format!(
                        "`{text}` is a second input, but {NAME} takes one"
                    )));
                }
                parsed.for_intel.push(argument.clone());
                continue;
            }
            let name = text.trim_start_matches('-').split('=').next().unwrap_or_default();
            let attached = argument.split_once("=").map(|(_, value)| value.to_owned());
            let mut value = || {
                attached
                    .clone()
                    .or_else(|| rest.next().cloned())
                    .ok_or_else(|| Failure::Usage(format!("`{text}` needs a value")))
            };
            let is_on = !attached.as_ref().is_some_and(|value| value == "false" || value == "0");
            match name {
                "o" => parsed.outputs.push(value()?),
                "out-dir" => parsed.out_dir = Some(value()?.into()),
                "device-lib-dir" => parsed.device_lib_dir = Some(value()?.into()),
                "llvm-dis" => parsed.llvm_dis = Some(value()?),
                "llvm-as" => parsed.llvm_as = Some(value()?),
                "threads" => {
                    parsed.options.threads = value()?
                        .to_string_lossy()
                        .parse()
                        .map_err(|_| Failure::Usage(format!("`{text}` needs a number")))?
                }
                "split" | "spec-const" => parsed.flags.push(format!("-{name}={}", value()?.to_string_lossy())),
                "S" => parsed.text = is_on,
                "verify" => parsed.options.verify = is_on,
                "ir-output-only" => parsed.ir_output_only = is_on,
                "properties" => parsed.properties = is_on,
                "symbols" => parsed.symbols = is_on,
                "help" | "h" => parsed.help = true,
                "version" => parsed.version = true,
                "f" => {}
                _ => parsed.flags.push(text.clone().into_owned()),
            }
            if !["llvm-dis", "llvm-as", "threads", "verify"].contains(&name) {
                parsed
                    .for_intel
                    .extend_from_slice(&arguments[position..arguments.len() - rest.len()]);
            }
        }
        if parsed.ir_output_only {
            let splits = parsed
                .flags
                .iter()
                .any(|flag| ["-split=kernel", "-split=source"].contains(&flag.as_str()));
            if splits || parsed.symbols || parsed.properties {
                return Err(Failure::Usage("-ir-output-only writes one module, so it cannot go with -split=kernel, -split=source, -symbols or -properties".to_owned()));
            }
            parsed.flags.push("-split=none".to_owned());
        }
        Ok(parsed)
    }

    /// There is always one.
    fn tables(&self) -> Vec<Table> {
        // A path may hold a comma too.
        let is_target = |text: &&str| {
            text.bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
        };
        let split = |output: &OsString| {
            let parts = output
                .split_once(",")
                .and_then(|(target, path)| Some((target.to_str().filter(is_target)?, path)));
            let (target, path) = parts.unwrap_or(("", output));
            Table {
                target: (!target.is_empty()).then(|| target.to_owned()),
                path: path.into(),
                rows: Vec::new(),
            }
        };
        let named_after_input = || {
            let name = Path::new(
                self.input
                    .as_deref()
                    .and_then(Path::file_name)
                    .unwrap_or(OsStr::new("-")),
            );
            let path = name.with_extension(if self.ir_output_only { "out" } else { "files" });
            Table {
                target: None,
                path,
                rows: Vec::new(),
            }
        };
        self.outputs
            .iter()
            .map(split)
            .chain(self.outputs.is_empty().then(named_after_input))
            .collect()
    }
}

/// One `-o`.
struct Table {
    target: Option<String>,
    path: PathBuf,
    /// The lines below its header.
    rows: Vec<u8>,
}

/// The path that llpost was run by, if that has the name of Intel's tool.
pub fn shim_path() -> Option<PathBuf> {
    let path = PathBuf::from(std::env::args_os().next()?);
    (path.file_stem()? == NAME).then_some(path)
}

pub fn run(arguments: &[OsString], progress: &Progress) -> Result<(), Failure> {
    let mut args = Arguments::parse(arguments)?;
    if args.help {
        return output::print(HELP);
    } else if args.version {
        return output::print(&format!(
            "llpost {}, standing in for {NAME}\n",
            env!("CARGO_PKG_VERSION")
        ));
    }
    let (reason, failure) = match Flags::parse(&args.flags).map(|flags| post_link(&mut args, &flags, progress)) {
        Err(error) if error.kind() == ErrorKind::Argument => (error.to_string(), Failure::Usage(error.to_string())),
        Err(error) => (error.to_string(), error.into()),
        Ok(Err(Failure::Library(error))) if is_refusal(&error) => (error.to_string(), error.into()),
        Ok(outcome) => return outcome,
    };
    // What came through a pipe is gone.
    let can_be_read_again = args.input.as_deref().is_some_and(Path::is_file);
    match shim_path().and_then(|shim| intels_tool::find(&shim)) {
        Some(tool) if can_be_read_again => intels_tool::run(&tool, &args.for_intel, &reason),
        _ => Err(failure),
    }
}

/// Whether the input may be right, and only beyond llpost. Bitcode that it cannot read may be a later compiler's.
fn is_refusal(error: &llpost::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::Unsupported | ErrorKind::Bitcode | ErrorKind::Limit
    )
}

fn post_link(args: &mut Arguments, flags: &Flags, progress: &Progress) -> Result<(), Failure> {
    args.properties |= flags.implies_properties();
    input::require_input(args.input.as_deref())?;
    let encoder = Encoder {
        disassembler: Disassembler::new(args.llvm_dis.take()),
        assembler: Assembler::new(args.llvm_as.take()),
        args,
    };
    let mut files = Files::new(args)?;
    let source = progress.working("read", || input::open(args.input.as_deref(), &encoder.disassembler))?;
    let encode = |image: Image, options: &Options| (encoder.code(&image, options), image);
    let mut latest = None;
    let add = |(code, image): (Result<Option<Vec<u8>>, Failure>, Image)| {
        let image = latest.insert(image);
        code?.map_or(Ok(()), |code| files.add(image, &code))
    };
    let report = progress.working("split", || {
        sycl::post_link_each(&source, flags, &args.options, encode, add)
    })?;
    console::relay(&report.warnings);
    // The process ends soon, and freeing a module piece by piece takes a while.
    std::mem::forget((latest, source));
    files.commit()
}

/// Makes the contents of the images' files.
struct Encoder<'a> {
    args: &'a Arguments,
    disassembler: Disassembler,
    assembler: Assembler,
}

impl Encoder<'_> {
    /// A device library has none without a folder to take it from, or where only one module is wanted.
    fn code(&self, image: &Image, options: &Options) -> Result<Option<Vec<u8>>, Failure> {
        if let Some(module) = image.module() {
            return Ok(Some(if self.args.text {
                module.to_bytes()
            } else {
                self.assembler.assemble(module, options)?
            }));
        }
        let (Some(folder), Some(name)) = (&self.args.device_lib_dir, image.device_library()) else {
            return Ok(None);
        };
        let library = folder.join(name);
        if self.args.ir_output_only {
            Ok(None)
        } else if self.args.text {
            Ok(Some(
                input::open(Some(&library), &self.disassembler)?
                    .run(&Pipeline::new([]), options)?
                    .0
                    .to_bytes(),
            ))
        } else {
            std::fs::read(&library)
                .map(Some)
                .map_err(|cause| Failure::io("read", &library, &cause))
        }
    }
}

/// The files of one run. None is in its place before all are made, so no table lists a mix of old and new images.
struct Files<'a> {
    args: &'a Arguments,
    tables: Vec<Table>,
    /// How the path of each image's files starts.
    stem: PathBuf,
    images: usize,
    batch: Batch,
}

impl<'a> Files<'a> {
    fn new(args: &'a Arguments) -> Result<Self, Failure> {
        let tables = args.tables();
        let mut stem = tables[0].path.with_extension("");
        if let (Some(folder), Some(name)) = (&args.out_dir, stem.file_name()) {
            stem = folder.join(name);
        }
        // A table has no escapes.
        if !args.ir_output_only
            && stem
                .as_os_str()
                .as_encoded_bytes()
                .iter()
                .any(|byte| b"|\n\r".contains(byte))
        {
            let shown = stem.to_string_lossy().escape_debug().to_string();
            return Err(Failure::Usage(format!(
                "a table cannot list images whose paths start with `{shown}`, since `|` and line breaks part its cells"
            )));
        }
        Ok(Self {
            args,
            tables,
            stem,
            images: 0,
            batch: Batch::default(),
        })
    }

    fn add(&mut self, image: &Image, code: &[u8]) -> Result<(), Failure> {
        let number = self.images;
        self.images += 1;
        if self.args.ir_output_only {
            if number > 0 {
                return Err(Failure::Message("-ir-output-only writes one module, but -split-esimd or -generate-device-image-default-spec-consts makes more of this input".to_owned()));
            }
            return self
                .tables
                .iter()
                .try_for_each(|table| self.batch.write_bytes(&table.path, code));
        }
        let path = |target: Option<&str>, extension: &str| {
            let mut name = self.stem.clone().into_os_string();
            if image.is_esimd() {
                name.push("_esimd");
            }
            if let Some(target) = target {
                name.push(format!("_{target}"));
            }
            name.push(format!("_{number}.{extension}"));
            PathBuf::from(name)
        };
        let (code_file, symbol_file) = (path(None, if self.args.text { "ll" } else { "bc" }), path(None, "sym"));
        self.batch.write_bytes(&code_file, code)?;
        if self.args.symbols {
            let lines: String = image.entry_points().iter().map(|name| format!("{name}\n")).collect();
            self.batch.write_bytes(&symbol_file, lines.as_bytes())?;
        }
        // Tables for one target list the same property file.
        let mut written = HashSet::new();
        for table in &mut self.tables {
            let Some(properties) = image.properties(table.target.as_deref()) else {
                continue;
            };
            let property_file = path(table.target.as_deref(), "prop");
            if self.args.properties && written.insert(table.target.clone()) {
                self.batch.write_bytes(&property_file, properties.as_bytes())?;
            }
            let cells = [&code_file, &property_file, &symbol_file].map(|file| file.as_os_str().as_encoded_bytes());
            table.rows.extend(join_wanted_cells(self.args, cells));
            table.rows.push(b'\n');
        }
        Ok(())
    }

    fn commit(mut self) -> Result<(), Failure> {
        if !self.args.ir_output_only {
            let header = join_wanted_cells(self.args, [b"Code", b"Properties", b"Symbols"]);
            for table in &self.tables {
                self.batch
                    .write_bytes(&table.path, &[b"[", &header[..], b"]\n", &table.rows].concat())?;
            }
        }
        self.batch.commit()
    }
}

fn join_wanted_cells(args: &Arguments, [code, properties, symbols]: [&[u8]; 3]) -> Vec<u8> {
    let mut cells = vec![code];
    if args.properties {
        cells.push(properties);
    }
    if args.symbols {
        cells.push(symbols);
    }
    cells.join(&b'|')
}
