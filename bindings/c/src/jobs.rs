//! Reading, running passes, linking, verifying and writing.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::sync::Arc;

use crate::arguments::{Text, array, cleared, objects, required, strings};
use crate::error::{Error, guarded};
use crate::memory::give;
use crate::options::{Options, or_default};
use crate::report::{Report, deliver, deliver_warnings};

/// Input that is not read yet. No call changes it, so a device library is loaded once for all threads.
pub struct Source(pub llpost::Source<'static>);

/// A parsed module.
pub struct Module(Arc<llpost::Module>);

/// Copies and views share a module until it is changed.
impl Module {
    pub fn new(module: llpost::Module) -> Self {
        Self(Arc::new(module))
    }

    pub fn get(&self) -> &llpost::Module {
        &self.0
    }

    pub fn get_mut(&mut self) -> &mut llpost::Module {
        Arc::make_mut(&mut self.0)
    }

    pub fn shared(&self) -> &Arc<llpost::Module> {
        &self.0
    }
}

/// Bytes. A zero byte follows them, which `size` does not count.
#[repr(C)]
pub struct Bytes {
    pub data: *mut u8,
    pub size: usize,
}

pub fn give_bytes(mut bytes: Vec<u8>) -> *mut Bytes {
    let size = bytes.len();
    bytes.push(0);
    give(|store| Bytes {
        data: store.array(bytes),
        size,
    })
}

/// The release of the library, such as `0.1.0`. It is not to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Copies `size` bytes of text, of bitcode, or of an archive, a bundle or an object that holds some. `name` is
/// what messages call them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llpost_source_new(
    name: Text,
    text: *const u8,
    size: usize,
    result: Option<&mut MaybeUninit<*mut Source>>,
) -> *mut Error {
    guarded(|| {
        let result = required(cleared(result), "result")?;
        // SAFETY: the caller promises `size` bytes.
        let text = unsafe { array(text, size, "text") }?;
        let source = llpost::Source::new(name.get("name")?, text.to_vec())?;
        *result = give(|_| Source(source));
        Ok(())
    })
}

/// Parses a source and runs `passes`: names joined by commas, or `default`. If they start with `dce`, dead code is
/// never parsed. The empty string parses all of it and changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_source_run(
    source: Option<&Source>,
    passes: Text,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Module>>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> *mut Error {
    guarded(|| {
        let (report, result) = (cleared(report), required(cleared(result), "result")?);
        let pipeline = passes.get("passes")?.parse()?;
        let (module, done) = required(source, "source")?.0.run(&pipeline, &or_default(options).job)?;
        deliver(&done, report);
        *result = give(|_| Module::new(module));
        Ok(())
    })
}

/// Makes a module of the definitions that match `globs`, and of the declarations of what they use or, if `recursive`, of
/// all that they reach.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llpost_source_extract(
    source: Option<&Source>,
    globs: *const Text,
    glob_count: usize,
    recursive: bool,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Module>>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> *mut Error {
    guarded(|| {
        let (report, result) = (cleared(report), required(cleared(result), "result")?);
        // SAFETY: the caller promises an array of this length.
        let globs = unsafe { strings(globs, glob_count, "globs") }?;
        let used = if recursive {
            llpost::Used::Defined
        } else {
            llpost::Used::Declared
        };
        let (module, done) = required(source, "source")?
            .0
            .extract(&globs, used, &or_default(options).job)?;
        deliver(&done, report);
        *result = give(|_| Module::new(module));
        Ok(())
    })
}

/// Runs `passes` on a module. If one fails, the module is still whole, with the earlier ones applied.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_run(
    module: Option<&mut Module>,
    passes: Text,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> *mut Error {
    guarded(|| {
        let (report, pipeline) = (cleared(report), passes.get("passes")?.parse()?);
        deliver(
            &required(module, "module")?
                .get_mut()
                .run(&pipeline, &or_default(options).job)?,
            report,
        );
        Ok(())
    })
}

/// Copies a module.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_clone(
    module: Option<&Module>,
    result: Option<&mut MaybeUninit<*mut Module>>,
) -> *mut Error {
    guarded(|| {
        let (result, module) = (required(cleared(result), "result")?, required(module, "module")?);
        *result = give(|_| Module(Arc::clone(&module.0)));
        Ok(())
    })
}

/// Prints a module as text, for the dialect of `options` if they have one.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_print(
    module: Option<&Module>,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Bytes>>,
) -> *mut Error {
    guarded(|| {
        let result = required(cleared(result), "result")?;
        *result = give_bytes(required(module, "module")?.0.print(&or_default(options).job)?);
        Ok(())
    })
}

/// Writes a module as bitcode, for the dialect of `options`, or else for the release that it was read from or converted
/// to. Text states no release, so it is written for the oldest that has all that it uses.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_to_bitcode(
    module: Option<&Module>,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Bytes>>,
) -> *mut Error {
    guarded(|| {
        let result = required(cleared(result), "result")?;
        *result = give_bytes(required(module, "module")?.0.to_bitcode(&or_default(options).job)?);
        Ok(())
    })
}

/// Rewrites a module for the reader that `dialect` names, such as `llvm-14` or `nvvm-7`. If that fails, the module is as
/// it was. The report has only warnings.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_convert(
    module: Option<&mut Module>,
    dialect: Text,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> *mut Error {
    guarded(|| {
        let (report, dialect) = (cleared(report), dialect.get("dialect")?.parse()?);
        let module = required(module, "module")?.get_mut();
        deliver_warnings(module.convert(dialect, &or_default(options).job)?, report);
        Ok(())
    })
}

/// Fails if LLVM would refuse the module. The report has only warnings, of what just some releases refuse.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_verify(
    module: Option<&Module>,
    options: Option<&Options>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> *mut Error {
    guarded(|| {
        let report = cleared(report);
        deliver_warnings(required(module, "module")?.0.verify(&or_default(options).job)?, report);
        Ok(())
    })
}

/// Makes a module's definitions win in a link, whatever the linkage of the others. Of several such modules, the last wins.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_override_others(module: Option<&mut Module>) -> *mut Error {
    guarded(|| {
        required(module, "module")?.get_mut().override_others();
        Ok(())
    })
}

/// Links copies of `modules`, and takes from `libraries` what they need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llpost_link(
    modules: *const Option<&Module>,
    module_count: usize,
    libraries: *const Option<&Source>,
    library_count: usize,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Module>>,
    report: Option<&mut MaybeUninit<*mut Report>>,
) -> *mut Error {
    guarded(|| {
        let (report, result) = (cleared(report), required(cleared(result), "result")?);
        // SAFETY: the caller promises arrays of these lengths.
        let (modules, libraries) = unsafe {
            (
                objects(modules, module_count, "modules")?,
                objects(libraries, library_count, "libraries")?,
            )
        };
        let libraries: Vec<_> = libraries.into_iter().map(|library| &library.0).collect();
        let copies = modules.into_iter().map(|module| module.get().clone());
        let (linked, done) = llpost::link(copies, &libraries, &or_default(options).job)?;
        deliver(&done, report);
        *result = give(|_| Module::new(linked));
        Ok(())
    })
}
