//! One module to several.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use llpost::sycl;

use crate::arguments::{Text, array, cleared, required};
use crate::error::{Error, guarded};
use crate::jobs::{Module, Source};
use crate::memory::{Store, give};
use crate::options::{Options, or_default};
use crate::report::{Warning, warning};

/// The images of a module, in order.
#[repr(C)]
pub struct Images {
    items: *const *const Image,
    count: usize,
    warnings: *const *const Warning,
    warning_count: usize,
}

/// One image.
#[repr(C)]
pub struct Image {
    /// From llpost_module_split: a unique name that is safe as a file's stem. Otherwise NULL.
    name: *const c_char,
    entry_points: *const *const c_char,
    entry_point_count: usize,
    /// Its code, or NULL if `device_library` stands for it.
    module: *const Module,
    /// From llpost_sycl_post_link: the name of a bitcode file among the compiler's device libraries, or NULL.
    device_library: *const c_char,
    /// From llpost_sycl_post_link: the text of its `.prop` file, or NULL if the target cannot run it.
    properties: *const c_char,
}

impl Image {
    fn of(entry_points: &[String], store: &mut Store) -> Self {
        Self {
            name: ptr::null(),
            entry_points: store.strings(entry_points),
            entry_point_count: entry_points.len(),
            module: ptr::null(),
            device_library: ptr::null(),
            properties: ptr::null(),
        }
    }
}

/// Makes one image for each group of kernels.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_module_split(
    module: Option<&Module>,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Images>>,
) -> *mut Error {
    guarded(|| {
        let (result, options) = (required(cleared(result), "result")?, or_default(options));
        let split = required(module, "module")?.get().split(&options.split, &options.job)?;
        let modules = split.map(|image| image.module());
        *result = give(|store| Images {
            items: store.list(split.images().zip(modules), |(image, module), store| Image {
                name: store.string(image.name()),
                module: store.one(Module::new(module)),
                ..Image::of(&image.entry_points(), store)
            }),
            count: split.images().len(),
            warnings: store.list(split.warnings(), warning),
            warning_count: split.warnings().len(),
        });
        Ok(())
    })
}

/// Does the job of Intel's `sycl-post-link`, with those of its `flags` that name no files, such as `-split=kernel`.
/// `target` is that of an ahead-of-time build, or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn llpost_sycl_post_link(
    source: Option<&Source>,
    flags: *const Text,
    flag_count: usize,
    target: Text,
    options: Option<&Options>,
    result: Option<&mut MaybeUninit<*mut Images>>,
) -> *mut Error {
    guarded(|| {
        let (result, target) = (required(cleared(result), "result")?, target.optional("target")?);
        // SAFETY: the caller promises an array of this length.
        let flags = unsafe { array(flags, flag_count, "flags") }?;
        let flags = sycl::Flags::parse(
            flags
                .iter()
                .map(|flag| flag.get("flags[i]"))
                .collect::<Result<Vec<_>, _>>()?,
        )?;
        let (images, report) = sycl::post_link(&required(source, "source")?.0, &flags, &or_default(options).job)?;
        let convert = |image: sycl::Image, store: &mut Store| {
            let mut converted = Image::of(image.entry_points(), store);
            converted.properties = store.optional_string(image.properties(target));
            converted.device_library = store.optional_string(image.device_library());
            converted.module = image
                .into_module()
                .map_or(ptr::null(), |module| store.one(Module::new(module)));
            converted
        };
        *result = give(|store| Images {
            count: images.len(),
            items: store.list(images, convert),
            warnings: store.list(&report.warnings, warning),
            warning_count: report.warnings.len(),
        });
        Ok(())
    })
}
