//! Deep, long, cut-off and invalid input gets an error or passes through. None of it panics or overflows the stack.

#[path = "properties/checks.rs"]
mod checks;

use std::thread;

use llpost::{ErrorKind, Module, Options, Pipeline, Source};

const KERNEL: &str = "define spir_kernel void @k() {\n  ret void\n}\n";

/// Runs `test` with the stack that Rust gives a new thread by default.
fn on_small_stack(test: impl FnOnce() + Send) {
    thread::scope(|scope| {
        thread::Builder::new()
            .stack_size(2 << 20)
            .spawn_scoped(scope, test)
            .unwrap()
            .join()
            .unwrap()
    });
}

/// Requires that `text` parses, and takes it through the reader, every pass, a split and links.
fn goes_through(text: &str) {
    on_small_stack(|| {
        Module::parse(text).unwrap_or_else(|error| panic!("{error}"));
        checks::pipeline(text.as_bytes(), 0);
        checks::linker(text.as_bytes());
    });
}

/// Modules in which one thing nests `depth` levels deep.
fn nested(depth: usize) -> Vec<String> {
    let wrap =
        |open: &str, core: &str, close: &str, depth| format!("{}{core}{}", open.repeat(depth), close.repeat(depth));
    let variable = |ty: String| format!("@a = weak global {ty} zeroinitializer");
    let bitcasts = wrap("bitcast (ptr ", "@a", " to ptr)", depth);
    vec![
        variable(wrap("[1 x ", "i8", "]", depth)),
        variable(wrap("{", "<4 x float>", "}", depth - 1)),
        variable(wrap("<{", "i8", "}>", depth)),
        variable(wrap("", "i8", "*", depth)),
        variable(wrap("", "i8", " addrspace(1)*", depth)),
        format!("@a = weak global {} null", wrap("", "i8", " ()", depth)),
        format!("@a = weak global ptr {bitcasts}"),
        format!("@a = weak global i8 0 @b = weak alias i8, ptr {bitcasts}"),
        format!(
            "%T = type {{ i8 }} @a = weak global %T {}",
            wrap("{ %T ", "undef", " }", depth)
        ),
        format!("declare void @a() define weak spir_kernel void @k() {{ call void {bitcasts}() ret void }}"),
        format!("@a = weak global i8 0 define weak void @f() prefix ptr {bitcasts} {{ ret void }}"),
        format!("!n = !{{!0}} !0 = {}", wrap("!{", "", "}", depth)),
        format!(
            "!n = !{{!0}} !0 = {}",
            wrap("!DILocation(inlinedAt: ", "null", ")", depth)
        ),
        format!("declare void @f() {}", wrap("memory(", "read", ")", depth)),
    ]
}

#[test]
fn nesting_of_256_passes() {
    nested(256).iter().for_each(|text| goes_through(text));
}

#[test]
fn deeper_nesting_is_refused_by_name() {
    on_small_stack(|| {
        for text in [nested(257), nested(50_000)].concat() {
            let error = Module::parse(&text).expect_err(&text[..80]);
            assert_eq!(
                (error.kind(), error.message()),
                (ErrorKind::Limit, "nesting is deeper than the limit of 256")
            );
        }
    });
}

/// Too long for a recursion that takes more than about 200 bytes a step, as a walk does in a debug build.
const CHAIN: usize = 10_000;

fn chain(link: impl Fn(usize, usize) -> String) -> String {
    (0..CHAIN).map(|this| link(this, this + 1) + "\n").collect()
}

#[test]
fn a_chain_of_calls() {
    let calls = chain(|this, next| format!("define weak void @f{this}() {{ call void @f{next}() ret void }}"));
    goes_through(&format!(
        "{calls} define weak spir_kernel void @f{CHAIN}() {{ call void @f0() ret void }}"
    ));
}

#[test]
fn a_chain_of_metadata() {
    let nodes = chain(|this, next| format!("!{this} = !{{!{next}}}"));
    goes_through(&format!(
        "define weak spir_kernel void @k() !x !0 {{ call void @k() ret void }} {nodes} !{CHAIN} = !{{}}"
    ));
}

#[test]
fn a_chain_of_types() {
    let user = "define weak spir_kernel void @k() { %a = alloca %t0 %b = load %t0, ptr %a ret void }";
    let structs = chain(|this, next| format!("%t{this} = type {{ %t{next} }}"));
    goes_through(&format!("{structs} %t{CHAIN} = type {{ <4 x float> }} {user}"));
    let aliases = chain(|this, next| format!("%t{next} = type %t{this}"));
    goes_through(&format!(
        "%t0 = type {{ <4 x float> }} {aliases} {}",
        user.replace("%t0", &format!("%t{CHAIN}"))
    ));
}

#[test]
fn aliases_that_double_a_type_are_refused() {
    let aliases: String = (0..64)
        .map(|this| format!("%t{} = type [1 x {{ %t{this}, %t{this} }}] ", this + 1))
        .collect();
    let error = Module::parse(format!("%t0 = type i8 {aliases}")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
}

/// The bytes that one round of edits allocates, in a module that has `size` calls.
fn bytes_allocated_by_edits(size: usize) -> u64 {
    const ROUNDS: usize = 100;
    let functions: String = (0..size)
        .map(|it| format!("declare void @old{it}() declare void @new{it}()\n"))
        .collect();
    let calls: String = (0..size).map(|it| format!("call void @old{it}()\n")).collect();
    let mut module = Module::parse(format!(
        "{functions} define void @k() {{ {calls} call void asm \"x\", \"\"() ret void }}"
    ))
    .unwrap();
    let mut edit = |index: usize| {
        let [old, new] = ["old", "new"].map(|stem| module.symbol(format!("{stem}{index}")).unwrap().id());
        module.replace_uses(old, new).unwrap();
        module.rename(new, format!("f{index}")).unwrap();
        module.add_attribute(new, "cold").unwrap();
    };
    // The first edit indexes the whole module.
    edit(0);
    let mut rounds: Vec<u64> = (1..=ROUNDS)
        .map(|index| allocation_counter::measure(|| edit(index)).bytes_total)
        .collect();
    let text = String::from_utf8(module.to_bytes()).unwrap();
    assert_eq!(text.matches("call void @f").count(), ROUNDS + 1);
    // A table that doubles makes a rare round dear, so the median counts.
    rounds.sort_unstable();
    rounds[ROUNDS / 2]
}

#[test]
fn an_edit_allocates_no_more_in_a_large_module() {
    let (small, large) = (bytes_allocated_by_edits(200), bytes_allocated_by_edits(5_000));
    assert!(small > 0, "the allocator counts nothing");
    assert!(
        large <= small + small / 10,
        "{large} bytes in the large module, and {small} in the small one"
    );
}

#[test]
fn a_chain_of_aliases() {
    let aliases = chain(|this, next| format!("@a{this} = weak alias void (), ptr @a{next}"));
    goes_through(&format!(
        "{aliases} define weak spir_kernel void @a{CHAIN}() {{ call void @a0() ret void }}"
    ));
}

#[test]
fn a_chain_of_values_and_blocks() {
    let steps =
        chain(|this, next| format!("%v{next} = getelementptr i8, ptr %v{this}, i32 0 br label %b{this} b{this}:"));
    let head = "%W = type { <4 x float> } define weak spir_kernel void @k() { %v0 = alloca %W";
    goes_through(&format!("{head} {steps} %x = load %W, ptr %v{CHAIN} ret void }}"));
}

#[test]
fn long_runs_of_comments_and_long_tokens() {
    const COUNT: usize = 50_000;
    for comment in ["; a\n", "/* a */", " ;\r\n\t/**/ "] {
        let comments = comment.repeat(COUNT);
        goes_through(&format!(
            "{comments} define weak void @f() {{ {comments} ret void }} {comments}"
        ));
    }
    let (word, digits) = ("a1_".repeat(COUNT), "10".repeat(COUNT));
    goes_through(&format!(
        "define weak double @{word}(i8 %{word}) {word} !{word} !{{}} {{ {digits}.{word}: ret double {digits}.{digits} }}"
    ));
}

/// A table with a place for each of these numbers would not fit in memory.
#[test]
fn huge_numbers_cost_nothing() {
    for text in [
        "define weak spir_kernel i8 @k(i8 %4000000000) { 4000000001: ret i8 %4000000000 }",
        "%4000000000 = type { i8 } @4000000000 = global %4000000000 zeroinitializer",
        "!n = !{!4000000000} !4000000000 = !{} !4294967295 = distinct !{}",
        "define weak void @f() #4000000000 { ret void } attributes #4000000000 = { cold }",
        "@a = weak global [99999999999 x i8] zeroinitializer @b = weak global <4000000000 x i8> splat (i8 1)",
        "@a = weak global [18446744073709551615 x [18446744073709551615 x i16777215]] undef",
        "@llvm.used = appending global [99999999999 x ptr] zeroinitializer",
        "@llvm.global_ctors = appending global [18446744073709551615 x { i32, ptr, ptr }] undef",
        "@list = appending global [99999999999 x i8] zeroinitializer",
    ] {
        goes_through(text);
    }
}

#[test]
fn numbers_that_do_not_fit_are_refused() {
    for text in [
        "@99999999999999999999999 = global i8 0",
        "!99999999999 = !{}",
        "@a = external global [99999999999999999999999 x i8]",
        "@a = external global i99999999999",
        "@a = external addrspace(99999999999) global i8",
        "define void @f(i8 %99999999999) { ret void }",
    ] {
        assert_eq!(Module::parse(text).expect_err(text).kind(), ErrorKind::Syntax);
    }
}

#[test]
fn a_cut_at_any_byte_is_found_even_in_dead_code() {
    let dead = "%T = type <{ i8, [2 x i8*] }>\n$dead = comdat any\n@text = constant [3 x i8] c\"a;}\", align 1\n\
        declare void @g(%T* byval(%T)) #0\n\
        define void @dead(%T* %p) comdat {\n  call void @g(%T* %p), !x !{} ; }\n  /* } */ ret void\n}\n\
        attributes #0 = { cold \"a\"=\"b\" }\n!0 = !DIFile(filename: \"a\")\n!1 = !{!0}\n";
    let text = format!("{KERNEL}{dead}");
    let mut refused = 0;
    for length in 0..=text.len() {
        let cut = &text[..length];
        checks::reader(cut.as_bytes());
        let Err(error) = Module::parse(cut) else { continue };
        // What is left of a name may be whole text that names something else.
        if !error.message().contains("is not defined") {
            let pruning = Source::new("<input>", cut)
                .unwrap()
                .run(&Pipeline::default(), &Options::default());
            assert_eq!(pruning.expect_err(cut).to_string(), error.to_string());
            assert!(error.message().contains("cut off"), "{cut}\n{error}");
            refused += 1;
        }
    }
    assert!(refused > text.len() / 2);
}

#[test]
fn a_cut_inside_the_last_word_is_found() {
    for (start, word, whole_prefixes) in [
        ("$c = comdat ", "nodeduplicate", &[][..]),
        ("@g = global i8 0, ", "align 4", &[]),
        ("@g = global i8 0, ", "sanitize_address_dyninit", &["sanitize_address"]),
        ("declare void @f() ", "local_unnamed_addr", &[]),
        ("declare void @f() ", "memory(none)", &[]),
        ("^0 = ", "blockcount: 0", &[]),
    ] {
        for length in 1..=word.len() {
            let text = format!("{KERNEL}{start}{}", &word[..length]);
            let pruned = Source::new("", &text)
                .unwrap()
                .run(&Pipeline::default(), &Options::default())
                .map(drop);
            for result in [pruned, Module::parse(&text).map(drop)] {
                match result {
                    Ok(()) => assert!(
                        length == word.len() || whole_prefixes.contains(&&word[..length]),
                        "{text}"
                    ),
                    Err(error) => {
                        assert!(
                            length < word.len() && error.message().contains("cut off"),
                            "{text}\n{error}"
                        )
                    }
                }
            }
        }
    }
    Module::parse("declare void @f() a_vendors_word").unwrap();
    Module::parse("@g = global ptr null").unwrap();
}

#[test]
fn invalid_ir_is_refused_or_passes_through() {
    let wrapper =
        "%W = type { <4 x float> } define internal %W @f(%W %a, ptr %b) !sycl_explicit_simd !{} { ret %W %a }";
    let in_kernel =
        |code: &str| format!("define weak spir_kernel void @k(i8 %a) !sycl_explicit_simd !{{}} {{ {code} ret void }}");
    let mut texts = vec![
        in_kernel("call void @k() call i8 @k(i8 1, i8 2)"),
        in_kernel("%p = getelementptr i8, ptr %p, i32 1 %x = load i8, ptr %p call void %p()"),
        in_kernel("%x = extractvalue { i8 } undef, 7, 7"),
        format!(
            "{wrapper} {}",
            in_kernel("%x = call %W @f() call void @f(i8 1, i8 2, %W %x)")
        ),
        format!(
            "{wrapper} {}",
            in_kernel("%p = alloca %W %q = getelementptr %W, ptr %p, i32 0, i32 9 store i8 1, ptr %q")
        ),
        format!(
            "%R = type {{ %R }} {}",
            in_kernel("%p = alloca %R %x = load %R, ptr %p")
        ),
        format!(
            "@a = weak alias i8, ptr @b @b = weak alias i8, ptr @a {}",
            in_kernel("call void @a()")
        ),
        format!(
            "@a = weak alias i8, ptr @a @b = weak alias i8, ptr null {}",
            in_kernel("call void @a()")
        ),
        "define weak spir_kernel void @k() { }".to_owned(),
    ];
    for callee in [
        "_Z33__regcall3____builtin_invoke_simd",
        "_Z37__sycl_getScalar2020SpecConstantValueIiET_PKcPKvS4_",
        "_Z40__sycl_getComposite2020SpecConstantValueI1AET_PKcPKvS5_",
    ] {
        for arguments in ["", "i8 1", "ptr @k, ptr @k", "ptr null, ptr null, ptr null"] {
            texts.push(format!(
                "declare i8 @{callee}(...) {}",
                in_kernel(&format!("call i8 @{callee}({arguments})"))
            ));
        }
    }
    let tables =
        "nvvm.annotations opencl.kernels genx.kernels igc.functions llvm.module.flags llvm.dbg.cu opencl.ocl.version";
    for table in tables.split(' ') {
        for row in [
            "",
            "null",
            "!0",
            "ptr @k",
            "ptr @k, !0",
            "ptr @k, !\"kernel\"",
            "i32 99, !\"a\", !0",
            "i32 5, !\"a\", i8 1",
            "i32 8, !\"a\", !0",
        ] {
            texts.push(format!("{} !{table} = !{{!0, !0}} !0 = !{{{row}}}", in_kernel("")));
        }
    }
    for list in ["llvm.used", "llvm.global_ctors", "llvm.global.annotations"] {
        for value in [
            "i8 0",
            "[3 x ptr] [ptr @k]",
            "[1 x {}] [{} {}]",
            "[1 x i8] c\"a\"",
            "ptr @k",
        ] {
            texts.push(format!("@{list} = appending global {value} {}", in_kernel("")));
        }
    }
    for text in texts {
        assert!(
            std::panic::catch_unwind(|| checks::all(text.as_bytes())).is_ok(),
            "{text}"
        );
    }
}

#[test]
fn among_many_libraries_the_first_real_definition_wins() {
    let library = |n: usize| {
        let linkage = if n < 70 { "available_externally" } else { "" };
        let text = format!(
            "@shared = {linkage} global i8 {n} @v{next} = external global ptr @v{n} = global [2 x ptr] [ptr @v{next}, ptr @shared]",
            next = n + 1
        );
        Source::new(format!("{n}.ll"), text).unwrap()
    };
    let libraries: Vec<Source> = (0..100).map(library).collect();
    let program = Module::parse("@v0 = external global ptr @start = global ptr @v0").unwrap();
    let (linked, _) = llpost::link([program], &Vec::from_iter(&libraries), &Options::default()).unwrap();
    let text = String::from_utf8(linked.to_bytes()).unwrap();
    assert!(
        text.contains("@shared = global i8 70\n") && text.contains("@v99 = global "),
        "{text}"
    );
}

#[test]
fn a_splat_too_long_to_spell_out_is_refused() {
    let mut module = Module::parse("@a = global <4000000000 x i8> splat (i8 1)").unwrap();
    assert!(
        module
            .clone()
            .convert("llvm-22".parse().unwrap(), &Options::default())
            .is_ok()
    );
    assert_eq!(
        module
            .convert("llvm-14".parse().unwrap(), &Options::default())
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );
}
