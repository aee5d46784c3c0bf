//! `llpost sycl-post-link`: the command line and the files of Intel's tool.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use clap_lex::OsStrExt;
use llpost::sycl::{self, Flags, Image};
use llpost::{ErrorKind, Options, Pipeline};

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
  --llvm-dis=PROGRAM             Read bitcode through this program [env: LLVM_DIS]
  --llvm-as=PROGRAM              Write bitcode through this program [env: LLVM_AS]
  --threads=N                    The most threads to use
  --verify                       Verify the input and each image

The drivers' -emit-*, -device-globals and -O* flags are taken too.
The ESIMD code of DPC++ 2022, sanitizers and OpenMP offload tables are refused with an error.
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
    options: Options,
    flags: Vec<String>,
}

impl Arguments {
    fn parse(arguments: &[OsString]) -> Result<Self, Failure> {
        let (mut parsed, mut rest) = (Self::default(), arguments.iter());
        // One for each core.
        parsed.options.threads = 0;
        while let Some(argument) = rest.next() {
            let text = argument.to_string_lossy();
            if !text.starts_with('-') || text == "-" {
                if parsed.input.replace(argument.into()).is_some() {
                    return Err(Failure::Usage(format!("`{text}` is a second input, but {NAME} takes one")));
                }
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
                "f" => {}
                _ => parsed.flags.push(text.into_owned()),
            }
        }
        if parsed.ir_output_only {
            let splits = parsed.flags.iter().any(|flag| ["-split=kernel", "-split=source"].contains(&flag.as_str()));
            if splits || parsed.symbols || parsed.properties {
                return Err(Failure::Usage("-ir-output-only writes one module, so it cannot go with -split=kernel, -split=source, -symbols or -properties".to_owned()));
            }
            parsed.flags.push("-split=none".to_owned());
        }
        Ok(parsed)
    }

    /// Each table's target, if it has one, and its path.
    fn tables(&self) -> Vec<(Option<String>, PathBuf)> {
        // A path may hold a comma too.
        let is_target = |text: &&str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
        let split = |output: &OsString| {
            let parts =
                output.split_once(",").and_then(|(target, path)| Some((target.to_str().filter(is_target)?, path)));
            let (target, path) = parts.unwrap_or(("", output));
            ((!target.is_empty()).then(|| target.to_owned()), path.into())
        };
        let named_after_input = || {
            let name = Path::new(self.input.as_deref().and_then(Path::file_name).unwrap_or(OsStr::new("-")));
            (None, name.with_extension(if self.ir_output_only { "out" } else { "files" }))
        };
        self.outputs.iter().map(split).chain(self.outputs.is_empty().then(named_after_input)).collect()
    }
}

struct Writer {
    args: Arguments,
    disassembler: Disassembler,
    assembler: Assembler,
}

pub fn run(arguments: &[OsString], progress: &Progress) -> Result<(), Failure> {
    let mut args = Arguments::parse(arguments)?;
    if args.help {
        return output::print(HELP);
    }
    let flags = Flags::parse(&args.flags).map_err(|error| match error.kind() {
        ErrorKind::Argument => Failure::Usage(error.to_string()),
        _ => error.into(),
    })?;
    args.properties |= flags.implies_properties();
    input::require_input(args.input.as_deref())?;
    let writer = Writer {
        disassembler: Disassembler::new(args.llvm_dis.take()),
        assembler: Assembler::new(args.llvm_as.take()),
        args,
    };
    let source = progress.working("read", || input::open(writer.args.input.as_deref(), &writer.disassembler))?;
    let (mut images, report) = progress.working("split", || sycl::post_link(&source, &flags, &writer.args.options))?;
    console::relay(&report.warnings);
    // Without the folder, the runtime is left to find the libraries.
    images.retain(|image| writer.args.device_lib_dir.is_some() || image.device_library().is_none());
    // An old table must never list a mix of old and new images.
    let mut batch = Batch::default();
    progress.working("write", || writer.write(&images, &mut batch))?;
    // The process ends soon, and freeing modules piece by piece takes a while.
    std::mem::forget((images, source));
    batch.commit()
}

impl Writer {
    fn write(&self, images: &[Image], batch: &mut Batch) -> Result<(), Failure> {
        let tables = self.args.tables();
        if self.args.ir_output_only {
            return batch.write_bytes(&tables[0].1, &self.code(&images[0], &self.args.options)?);
        }
        let stem = tables[0].1.with_extension("");
        let stem =
            self.args.out_dir.as_ref().zip(stem.file_name()).map_or(stem.clone(), |(folder, name)| folder.join(name));
        let file = |infix: Option<&str>, number: usize, extension: &str| {
            let mut name = stem.clone().into_os_string();
            if images[number].is_esimd() {
                name.push("_esimd");
            }
            name.push(format!("{}_{number}.{extension}", infix.map_or(String::new(), |infix| format!("_{infix}"))));
            PathBuf::from(name)
        };
        let code_file = |number: usize| file(None, number, if self.args.text { "ll" } else { "bc" });
        for (number, (image, code)) in images.iter().zip(self.codes(images)?).enumerate() {
            batch.write_bytes(&code_file(number), &code)?;
            if self.args.symbols {
                batch.write_bytes(
                    &file(None, number, "sym"),
                    image.entry_points().iter().map(|name| format!("{name}\n")).collect::<String>().as_bytes(),
                )?;
            }
        }
        for (target, path) in &tables {
            let columns = [("Code", true), ("Properties", self.args.properties), ("Symbols", self.args.symbols)];
            let line = |cells: [&[u8]; 3]| {
                cells
                    .into_iter()
                    .zip(columns)
                    .filter(|(_, column)| column.1)
                    .map(|(cell, _)| cell)
                    .collect::<Vec<_>>()
                    .join(&b'|')
            };
            let mut table = [&b"["[..], &line(columns.map(|(name, _)| name.as_bytes())), b"]\n"].concat();
            for (number, image) in images.iter().enumerate() {
                let Some(properties) = image.properties(target.as_deref()) else { continue };
                let files = [code_file(number), file(target.as_deref(), number, "prop"), file(None, number, "sym")];
                if self.args.properties {
                    batch.write_bytes(&files[1], properties.as_bytes())?;
                }
                table.extend(line(files.each_ref().map(|file| file.as_os_str().as_encoded_bytes())));
                table.push(b'\n');
            }
            batch.write_bytes(path, &table)?;
        }
        Ok(())
    }

    /// The contents of each image's file. They are made side by side, since an image is mostly too small to share out.
    fn codes(&self, images: &[Image]) -> Result<Vec<Vec<u8>>, Failure> {
        if let [only] = images {
            return Ok(vec![self.code(only, &self.args.options)?]);
        }
        let mut options = self.args.options.clone();
        let threads = match std::mem::replace(&mut options.threads, 1) {
            0 => thread::available_parallelism().map_or(1, usize::from),
            wanted => wanted,
        };
        let (next, codes) = (AtomicUsize::new(0), Vec::from_iter(images.iter().map(|_| OnceLock::new())));
        let work = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for number in numbers.take_while(|&number| number < images.len()) {
                codes[number].get_or_init(|| self.code(&images[number], &options));
            }
        };
        thread::scope(|scope| {
            for _ in 1..threads.min(images.len()) {
                // If a thread cannot be started, this one does its share.
                let _ = thread::Builder::new().spawn_scoped(scope, work);
            }
            work();
        });
        codes.into_iter().filter_map(OnceLock::into_inner).collect()
    }

    fn code(&self, image: &Image, options: &Options) -> Result<Vec<u8>, Failure> {
        if let Some(module) = image.module() {
            return if self.args.text { Ok(module.to_bytes()) } else { self.assembler.assemble(module, options) };
        }
        let library =
            self.args.device_lib_dir.clone().unwrap_or_default().join(image.device_library().unwrap_or_default());
        if self.args.text {
            Ok(input::open(Some(&library), &self.disassembler)?.run(&Pipeline::new([]), options)?.0.to_bytes())
        } else {
            std::fs::read(&library).map_err(|cause| Failure::io("read", &library, &cause))
        }
    }
}
