//! Jobs that read only a part of a source.

use super::{Module, Source};
use crate::transform::Excerpt;
use crate::{Error, Options, Pipeline, Report, load};

/// What an extract holds of the symbols that the named ones use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Used {
    /// Their declarations.
    Declared,
    /// Their definitions, and all that these reach.
    Defined,
}

impl Source<'_> {
    /// A module of the definitions that match `globs`. They get a linkage that no tool may discard. Of `options`, only
    /// `threads`, `target` and `verify` count.
    ///
    /// ```
    /// let text = "define void @a() { call void @b()  ret void }  define internal void @b() { ret void }";
    /// let source = llpost::Source::new("app.ll", text)?;
    /// let (module, _) = source.extract(&["a".to_owned()], llpost::Used::Declared, &Default::default())?;
    /// assert!(!module.symbol("b").unwrap().is_definition());
    /// # Ok::<(), llpost::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a glob matches no definition, or what must be read is not valid.
    pub fn extract(&self, globs: &[String], used: Used, options: &Options) -> Result<(Module, Report), Error> {
        let has_all_uses = used == Used::Defined;
        if let [input] = self.inputs(options)?[..]
            && !options.verify
        {
            load::open(input, options)?;
            let defined = input
                .entries()
                .into_iter()
                .filter(|&entry| input.linkage_of_definition(entry).is_some());
            // A fault in the input may be why a name is not found, and reading all reports that.
            let named = load::matching(globs, self.name(), defined.map(|entry| (entry, input.name_of(entry))));
            let excerpt = named
                .ok()
                .and_then(|named| load::read_excerpt(input, &named, has_all_uses, options.threads));
            if let Some(module) = excerpt {
                return Ok((Module::new(module), Report::default()));
            }
        }
        let (Module(mut module, _), report) = self.run(&Pipeline::new([]), options)?;
        let defined = module.symbols.iter().filter(|(_, symbol)| symbol.is_definition());
        let named = load::matching(globs, self.name(), defined.map(|(id, _)| (id, module.name_of(id))))?;
        Excerpt::new(&module, &named, has_all_uses).cut_out(&mut module);
        if options.verify {
            crate::verify::check(&module, Some("extract"), options.threads)?;
        }
        Ok((Module::new(module), report))
    }

    /// A module whose [`Analysis`](crate::Analysis) says the same as that of the whole about the live symbols and the
    /// paths to them, and about what uses those of `names` that are dead. Other dead symbols, and debug info, may be
    /// left out, so this mostly costs what pruning does.
    ///
    /// # Errors
    /// As [`Source::run`].
    pub fn read_around(&self, names: &[impl AsRef<[u8]>], options: &Options) -> Result<(Module, Report), Error> {
        if let [input] = self.inputs(options)?[..]
            && !options.verify
            && load::open(input, options)?.is_none()
        {
            let entries: Vec<_> = names.iter().filter_map(|name| input.find(name.as_ref())).collect();
            if let Some(module) = load::read_around(input, &entries, options) {
                return Ok((Module::new(module), Report::default()));
            }
        }
        self.run(&Pipeline::new([]), options)
    }
}
