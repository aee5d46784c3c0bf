//! Sizes, against slow and plain ways to find them.

use std::collections::HashMap;

use llpost::{Module, Options, Size, Symbol, SymbolKind};

/// `text` with the symbol's definition cut out, so that it uses nothing any more.
fn with_body_deleted(text: &str, line: usize, kind: SymbolKind) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    let name = lines[line - 1].split(" = ").next().unwrap();
    let declaration = format!("{name} = external global i8");
    if kind == SymbolKind::Function {
        let end = line + lines[line..].iter().position(|line| *line == "}").unwrap();
        lines.splice(line..end, ["unreachable"]);
    } else {
        lines[line - 1] = &declaration;
    }
    lines.join("\n")
}

#[test]
fn a_symbol_retains_what_dies_without_it() {
    let mut retaining_others = 0;
    for name in [
        "hip-dispatch.19",
        "opencl-linked.19",
        "cuda-options.14",
        "sycl-units.22",
        "sycl-vectors.15",
        "openmp-scale.22",
    ] {
        let text = std::fs::read_to_string(format!("{}/corpus/{name}.ll", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let module = Module::parse(&text).unwrap();
        let analysis = module.analyze(&Options::default()).unwrap();
        let live: Vec<_> = module.symbols().filter(|&symbol| analysis.is_live(symbol)).collect();
        // The members of `llvm.used` are roots of their own.
        for &symbol in live
            .iter()
            .filter(|symbol| symbol.is_definition() && !symbol.name().starts_with("llvm."))
        {
            let mut pruned = Module::parse(with_body_deleted(&text, symbol.line() as usize, symbol.kind())).unwrap();
            pruned.run(&"dce".parse().unwrap(), &Options::default()).unwrap();
            let gone = live
                .iter()
                .filter(|other| other.id() == symbol.id() || pruned.symbols().all(|kept| kept.name() != other.name()));
            let freed: Size = gone.map(|&other| analysis.own_size(other)).sum();
            assert_eq!(analysis.retained_size(symbol), freed, "{name}: {}", symbol.name());
            retaining_others += usize::from(freed != analysis.own_size(symbol));
        }
    }
    assert!(retaining_others > 10);
}

#[test]
fn own_sizes_count_instructions_and_printed_bytes() {
    let text = "define spir_kernel void @k() {\n  br label %next\n\nnext:\n  ret void\n}\n";
    let module = Module::parse(format!("{text}!n = !{{}}")).unwrap();
    let analysis = module.analyze(&Options::default()).unwrap();
    let size = analysis.own_size(module.symbol("k").unwrap());
    assert_eq!(
        (size.instructions, size.bytes, analysis.other_bytes()),
        (2, text.len() as u64, "!n = !{}\n".len() as u64)
    );
}

#[test]
fn shares_are_those_of_a_search_from_each_kernel() {
    // More kernels than one walk serves, with cycles, and with helpers that few or many reach.
    const KERNELS: usize = 300;
    let function = |n: usize| {
        let convention = if n < KERNELS { "spir_kernel" } else { "" };
        let callees = [
            (!n.is_multiple_of(3)).then_some(n + KERNELS),
            n.is_multiple_of(5).then_some(n * 7 + 1),
            n.is_multiple_of(7).then_some(n / 2),
        ];
        let calls: String = callees
            .into_iter()
            .flatten()
            .map(|to| format!("call void @f{}() ", to % 900))
            .collect();
        format!("define {convention} void @f{n}() {{ {calls} ret void }}\n")
    };
    let module = Module::parse((0..900).map(function).collect::<String>()).unwrap();
    let analysis = module.analyze(&Options::default()).unwrap();
    let kernels: Vec<_> = module.symbols().take(KERNELS).collect();
    let mut reachers = HashMap::<Symbol, usize>::new();
    kernels
        .iter()
        .flat_map(|&kernel| analysis.reach(kernel))
        .for_each(|symbol| *reachers.entry(symbol).or_default() += 1);
    let sizes = |symbols: Vec<Symbol>| -> [Size; 2] {
        [1, 2].map(|least| {
            symbols
                .iter()
                .filter(|it| reachers[it] >= least)
                .map(|&it| analysis.own_size(it))
                .sum()
        })
    };

    let (shares, total) = analysis.shares(&kernels);
    for (&kernel, share) in kernels.iter().zip(&shares) {
        assert_eq!(
            [share.reached, share.shared],
            sizes(analysis.reach(kernel)),
            "{}",
            kernel.name()
        );
    }
    assert_eq!([total.reached, total.shared], sizes(reachers.keys().copied().collect()));
    assert!(shares.len() == KERNELS && 0 < total.shared.bytes && total.shared.bytes < total.reached.bytes);
}
