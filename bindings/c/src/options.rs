//! Options. They are opaque, so that they can grow.

use std::borrow::Cow;
use std::mem::MaybeUninit;

use crate::arguments::{Text, cleared, required};
use crate::error::{Error, Failure, guarded};
use crate::memory::give;

/// The options of every job.
#[derive(Clone, Default)]
pub struct Options {
    pub job: llpost::Options,
    pub split: llpost::SplitOptions,
}

pub fn or_default(options: Option<&Options>) -> Cow<'_, Options> {
    options.map(Cow::Borrowed).unwrap_or_default()
}

fn set(target: Option<&mut Options>, change: impl FnOnce(&mut Options) -> Result<(), Failure>) -> *mut Error {
    guarded(|| change(required(target, "target")?))
}

/// Makes the default options.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_new(result: Option<&mut MaybeUninit<*mut Options>>) -> *mut Error {
    guarded(|| {
        let result = required(cleared(result), "result")?;
        *result = give(|_| Options::default());
        Ok(())
    })
}

/// Adds a glob of further entry points.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_add_keep(target: Option<&mut Options>, glob: Text) -> *mut Error {
    set(target, |options| {
        options.job.keep.push(glob.get("glob")?.into());
        Ok(())
    })
}

/// Adds a glob of variables of which each image of a split may have its own copy.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_add_copied_variable(target: Option<&mut Options>, glob: Text) -> *mut Error {
    set(target, |options| {
        options.job.copied_variables.push(glob.get("glob")?.into());
        Ok(())
    })
}

/// Adds a kernel to the only ones that are roots.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_add_entry(target: Option<&mut Options>, kernel: Text) -> *mut Error {
    set(target, |options| {
        options.job.entries.push(kernel.get("kernel")?.into());
        Ok(())
    })
}

/// Says that the module will be linked again, so what it exports must stay.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_set_library(target: Option<&mut Options>, value: bool) -> *mut Error {
    set(target, |options| {
        options.job.library = value;
        Ok(())
    })
}

/// Makes `SYCL_EXTERNAL` functions entry points.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_set_sycl_external(target: Option<&mut Options>, value: bool) -> *mut Error {
    set(target, |options| {
        options.job.sycl_external = value;
        Ok(())
    })
}

/// Chooses which version record `unify-metadata` keeps: `first` or `max`.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_set_version_policy(target: Option<&mut Options>, policy: Text) -> *mut Error {
    set(target, |options| {
        options.job.version_policy = policy.get("policy")?.parse()?;
        Ok(())
    })
}

/// Fixes the value of a scalar specialization constant.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_add_spec_constant(
    target: Option<&mut Options>,
    name: Text,
    value: Text,
) -> *mut Error {
    set(target, |options| {
        options
            .job
            .spec_constants
            .push((name.get("name")?.into(), value.get("value")?.into()));
        Ok(())
    })
}

/// Chooses how the other specialization constants are read: `native` or `emulation`.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_set_spec_constant_mode(target: Option<&mut Options>, mode: Text) -> *mut Error {
    set(target, |options| {
        options.job.spec_constant_mode = mode.get("mode")?.parse()?;
        Ok(())
    })
}

/// Makes `fold-constants` fix a constant, or a key of `__nvvm_reflect`.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_add_definition(target: Option<&mut Options>, name: Text, value: Text) -> *mut Error {
    set(target, |options| {
        options
            .job
            .definitions
            .push((name.get("name")?.into(), value.get("value")?.into()));
        Ok(())
    })
}

/// Of the targets in a bundle, a package or an object, chooses the one that has `text` in its name. NULL chooses none.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_set_target(target: Option<&mut Options>, text: Text) -> *mut Error {
    set(target, |options| {
        options.job.target = text.optional("text")?.map(String::from);
        Ok(())
    })
}

/// Makes llpost_module_print and llpost_module_to_bitcode write for a reader such as `llvm-14`, and leave the module as it
/// is. NULL chooses none. llpost_module_convert does the same to the module itself, and gives its warnings too.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_set_dialect(target: Option<&mut Options>, dialect: Text) -> *mut Error {
    set(target, |options| {
        options.job.dialect = dialect.optional("dialect")?.map(str::parse).transpose()?;
        Ok(())
    })
}

/// Makes a job verify all of each source, and the result of each link and of each pass that changes something.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_set_verify(target: Option<&mut Options>, value: bool) -> *mut Error {
    set(target, |options| {
        options.job.verify = value;
        Ok(())
    })
}

/// Makes reports list each change, and not only the counts.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_set_list_changes(target: Option<&mut Options>, value: bool) -> *mut Error {
    set(target, |options| {
        options.job.list_changes = value;
        Ok(())
    })
}

/// Sets the most threads of a call; 0 means one for each core, and the default, 1, starts none.
/// Results never depend on it.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_set_threads(target: Option<&mut Options>, count: usize) -> *mut Error {
    set(target, |options| {
        options.job.threads = count;
        Ok(())
    })
}

/// Chooses which kernels share an image: `kernel`, `source` or `none`.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_set_split_by(target: Option<&mut Options>, by: Text) -> *mut Error {
    set(target, |options| {
        options.split.by = by.get("by")?.parse()?;
        Ok(())
    })
}

/// Makes a split part explicit-SIMD kernels from the others too.
#[unsafe(no_mangle)]
pub extern "C" fn llpost_options_set_split_esimd(target: Option<&mut Options>, value: bool) -> *mut Error {
    set(target, |options| {
        options.split.esimd = value;
        Ok(())
    })
}
