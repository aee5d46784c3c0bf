//! Splitting.

use std::fmt;

use super::Module;
use crate::split::{ImagePlan, Plan};
use crate::{Error, Options, SplitOptions, Warning, ir, parallel};

/// The images that a module splits into. Each is made only when it is asked for.
pub struct Split<'a> {
    module: &'a ir::Module,
    plan: Plan<'a>,
    threads: usize,
}

/// One image of a [`Split`].
#[derive(Clone, Copy)]
pub struct Image<'a> {
    split: &'a Split<'a>,
    plan: &'a ImagePlan,
}

impl Module {
    /// Plans one image for each group of kernels, with just what those and the other roots reach. Kernels that share a
    /// variable which may be written are in one group, unless [`Options::copied_variables`] names it.
    ///
    /// ```
    /// use llpost::{Module, Options, SplitOptions};
    ///
    /// let module = Module::parse("define spir_kernel void @a() { ret void }  define spir_kernel void @b() { ret void }")?;
    /// let split = module.split(&SplitOptions::default(), &Options::default())?;
    /// let images: Vec<Module> = split.images().map(|image| image.module()).collect();
    /// assert_eq!(images[1].to_bytes(), b"define spir_kernel void @b() {\n  ret void\n}\n");
    /// # Ok::<(), llpost::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `options` do not fit the module, or if explicit-SIMD kernels that are to be parted from the others share such
    /// a variable with them.
    pub fn split(&self, how: &SplitOptions, options: &Options) -> Result<Split<'_>, Error> {
        Ok(Split {
            module: &self.0,
            plan: Plan::new(&self.0, how, options)?,
            threads: options.threads,
        })
    }
}

impl Split<'_> {
    /// The images, in the order of their first kernels. A module without kernels has one.
    pub fn images(&self) -> impl ExactSizeIterator<Item = Image<'_>> {
        self.plan.images.iter().map(|plan| Image { split: self, plan })
    }

    /// What the user should hear of, such as a pattern that matches no variable.
    pub fn warnings(&self) -> &[Warning] {
        &self.plan.warnings
    }

    /// What `work` gives for each image, in their order. The calls run on several threads.
    pub fn map<T: Send>(&self, work: impl Fn(Image) -> T + Sync) -> Vec<T> {
        parallel::map(self.threads, self.images().collect(), work)
    }
}

impl<'a> Image<'a> {
    /// A name that is unique in the split, and safe as a file's stem. It comes from the image's first kernel alone.
    pub fn name(self) -> &'a str {
        &self.plan.name
    }

    /// The names of its entry points.
    pub fn entry_points(self) -> Vec<String> {
        self.plan
            .entry_points
            .iter()
            .map(|&id| self.split.module.display_symbol(id))
            .collect()
    }

    /// The names of the variables for whose sake it holds kernels that would otherwise be apart.
    pub fn tying_variables(self) -> Vec<String> {
        self.plan
            .tying_variables
            .iter()
            .map(|&id| self.split.module.display_symbol(id))
            .collect()
    }

    /// Makes the image. This costs what the image holds, however large the whole module is.
    pub fn module(self) -> Module {
        Module::new(self.split.plan.module(self.plan))
    }
}

impl fmt::Debug for Split<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.images()).finish()
    }
}

impl fmt::Debug for Image<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Image").field(&self.name()).finish()
    }
}
