//! Reading, running passes, linking and printing.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use crate::arguments::{Text, array, cleared, required};
use crate::error::{Error, guarded};
use crate::memory::give;
use crate::options::{Options, or_default};
use crate::report::{Report, deliver};

/// Text that is not parsed yet. No call changes it, so a device library is loaded once for all threads.
pub struct Source(pub llpost::Source<'static>);

/// A parsed module.
pub struct Module(pub llpost::Module);

/// Bytes. A zero byte follows them, which `size` does not count.
#[repr(C)]
pub struct Bytes {
    pub data: *mut u8,
    pub size: usize,
}

pub fn give_bytes(mut bytes: Vec<u8>) -> *mut Bytes {
    let size = bytes.len();
    bytes.push(0);
    give(|store| Bytes { data: store.array(bytes), size })
}

/// The release of the library, such as `0.1.0`. It is not to be freed.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Copies `size` bytes of textual IR. `name` is what messages call them.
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
        *result = give(|_| Module(module));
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
        deliver(&required(module, "module")?.0.run(&pipeline, &or_default(options).job)?, report);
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
        *result = give(|_| Module(module.0.clone()));
        Ok(())
    })
}

/// Prints a module.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_print(
    module: Option<&Module>,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Bytes>>,
) -> *mut Error {
    guarded(|| {
        let (result, mut text) = (required(cleared(result), "result")?, Vec::new());
        let written = required(module, "module")?.0.write(&mut text, &or_default(options).job);
        written.expect("writing to memory does not fail");
        *result = give_bytes(text);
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
        let (modules, libraries) =
            unsafe { (array(modules, module_count, "modules")?, array(libraries, library_count, "libraries")?) };
        let modules: Option<Vec<_>> = modules.iter().map(|module| module.map(|module| module.0.clone())).collect();
        let libraries: Option<Vec<_>> = libraries.iter().map(|library| library.map(|library| &library.0)).collect();
        let (modules, libraries) = (required(modules, "modules[i]")?, required(libraries, "libraries[i]")?);
        let (linked, done) = llpost::link(modules, &libraries, &or_default(options).job)?;
        deliver(&done, report);
        *result = give(|_| Module(linked));
        Ok(())
    })
}
