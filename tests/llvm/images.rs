//! What splitting the corpus, and linking it again, gives must assemble.

use llpost::{Options, Pipeline, Source, SplitOptions};

use crate::files::modules_under;
use crate::tools::{assemble, check_each, release_of};

#[test]
fn images_assemble_apart_and_linked() {
    check_each(&modules_under("corpus"), |path| {
        let (options, release) = (Options::default(), release_of(path));
        let (module, _) = Source::new("", std::fs::read(path).unwrap())
            .unwrap()
            .run(&Pipeline::default(), &options)
            .unwrap();
        let images = module
            .split(&SplitOptions::default(), &options)
            .unwrap()
            .map(|image| image.module());
        images.iter().for_each(|image| _ = assemble(release, &image.to_bytes()));
        assemble(release, &llpost::link(images, &[], &options).unwrap().0.to_bytes());
    });
}
