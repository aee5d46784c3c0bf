//! Linking with a GPU's device libraries.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use llpost::GpuSwitches;

use crate::arguments::{Text, cleared, objects, required};
use crate::error::{Error, guarded};
use crate::jobs::{Module, Source};
use crate::memory::give;
use crate::options::{Options, or_default};
use crate::report::{Report, deliver};

/// A GPU to link for, with its switches. One that is not set is left to the program, or else gets the exact variant.
pub struct Gpu(llpost::Gpu);

/// The files of a vendor's device libraries that a program needs, in the order to link them in.
#[repr(C)]
pub struct LibraryFiles {
    items: *const *const LibraryFile,
    count: usize,
}

/// One of them.
#[repr(C)]
pub struct LibraryFile {
    /// Its name in the vendor's folder, such as `ocml.bc`.
    name: *const c_char,
    /// The constant that it defines, if that is all that it is for, or NULL. Libraries that never read the constant come
    /// without the file.
    constant: *const c_char,
}

fn set(gpu: Option<&mut Gpu>, change: impl FnOnce(&mut GpuSwitches)) -> *mut Error {
    guarded(|| {
        change(&mut required(gpu, "gpu")?.0.switches);
        Ok(())
    })
}

/// Makes the GPU of a name such as `sm_80`, `gfx90a` or `gfx90a:xnack-`.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_gpu_new(name: Text, result: Option<&mut MaybeUninit<*mut Gpu>>) -> *mut Error {
    guarded(|| {
        let (result, gpu) = (required(cleared(result), "result")?, name.get("name")?.parse()?);
        *result = give(|_| Gpu(gpu));
        Ok(())
    })
}

/// Says whether denormal floats count as zero, in the program too.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_gpu_set_flush_denormals(gpu: Option<&mut Gpu>, value: bool) -> *mut Error {
    set(gpu, |switches| switches.flush_denormals = Some(value))
}

/// Says whether library functions may assume that there are no NaNs and no infinities.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_gpu_set_finite_math(gpu: Option<&mut Gpu>, value: bool) -> *mut Error {
    set(gpu, |switches| switches.finite_math = Some(value))
}

/// Says whether library functions may trade accuracy for speed.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_gpu_set_unsafe_math(gpu: Option<&mut Gpu>, value: bool) -> *mut Error {
    set(gpu, |switches| switches.unsafe_math = Some(value))
}

/// Says whether library functions round float division and square root correctly.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_gpu_set_correctly_rounded_divide_sqrt(gpu: Option<&mut Gpu>, value: bool) -> *mut Error {
    set(gpu, |switches| switches.correctly_rounded_divide_sqrt = Some(value))
}

/// Sets the size of a wavefront: 32 or 64.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_gpu_set_wavefront_size(gpu: Option<&mut Gpu>, size: u32) -> *mut Error {
    set(gpu, |switches| switches.wavefront_size = Some(size))
}

/// Sets the version of AMD's code objects, such as 5.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_gpu_set_code_object_version(gpu: Option<&mut Gpu>, version: u32) -> *mut Error {
    set(gpu, |switches| switches.code_object_version = Some(version))
}

/// Says whether the link inlines, which it does by default.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_gpu_set_inline(gpu: Option<&mut Gpu>, value: bool) -> *mut Error {
    set(gpu, |switches| switches.inline = Some(value))
}

/// Names the dialect that the result will be converted to, such as `llvm-15`. Some defaults depend on it.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_gpu_set_dialect(gpu: Option<&mut Gpu>, dialect: Text) -> *mut Error {
    guarded(|| {
        required(gpu, "gpu")?.0.dialect = Some(dialect.get("dialect")?.parse()?);
        Ok(())
    })
}

/// Lists the files that clang would link with `modules`. Make a source of each, once for any number of links.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llpost_gpu_library_files(
    gpu: Option<&Gpu>,
    modules: *const Option<&Module>,
    module_count: usize,
    result: Option<&mut MaybeUninit<*mut LibraryFiles>>,
) -> *mut Error {
    guarded(|| {
        let result = required(cleared(result), "result")?;
        // SAFETY: the caller promises an array of this length.
        let modules = unsafe { objects(modules, module_count, "modules") }?;
        let files = required(gpu, "gpu")?
            .0
            .library_files(modules.into_iter().map(Module::get))?;
        *result = give(|store| LibraryFiles {
            items: store.list(&files, |file, store| LibraryFile {
                name: store.string(&file.name),
                constant: store.optional_string(file.constant),
            }),
            count: files.len(),
        });
        Ok(())
    })
}

/// Links as llpost_link does, makes the libraries' code local, settles their choices, inlines, and runs the default
/// pipeline. Undefined symbols are left for llpost_module_require_defined.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llpost_gpu_link(
    gpu: Option<&Gpu>,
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
        let (linked, done) = required(gpu, "gpu")?
            .0
            .link(copies, &libraries, &or_default(options).job)?;
        deliver(&done, report);
        *result = give(|_| Module::new(linked));
        Ok(())
    })
}
