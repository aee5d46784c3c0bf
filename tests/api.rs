//! The library as a program that depends on it meets it.

use std::thread;

use llpost::{
    Analysis, Error, ErrorKind, Linkage, Module, Options, Pipeline, Report, Source, SpecConstantMode, Split, SplitBy,
    Symbol, SymbolId, SymbolKind, UseKind, Value, VersionPolicy,
};

const VIEWED: &str = r#"target triple = "spir64"
@table = internal constant { ptr, [2 x i8] } { ptr @helper, [2 x i8] c"a\00" }
@other = alias void (), ptr @k
declare i32 @helper(i32)
define spir_kernel void @k(i32 %n) #0 !note !0 {
entry:
  %x = call i32 @helper(i32 -7), !note !1
  br label %done
done:
  %sum = add i32 %x, %n
  ret void
}
attributes #0 = { nounwind "key"="value" }
!rows = !{!0, !1}
!0 = !{!"text", ptr @k}
!1 = !DIFile(filename: "a.cl", directory: "")
"#;

const EDITED: &str = r#"module asm "call in_module_asm"
$group = comdat any
@zero = global i8 0
@one = global i8 1
@fixed = constant i8 0
@0 = global i8 0
@local = thread_local global i8 0
@imported = available_externally dllimport global i8 0
@picked = ifunc void (), ptr @resolver
@label = global ptr blockaddress(@with_block, %target)
@llvm.used = appending global [1 x ptr] [ptr @listed], section "llvm.metadata"
@alias = alias void (), ptr @aliased
@outer = alias void (), ptr @alias
declare void @declared()
declare i32 @llvm.ctpop.i32(i32)
declare void @llvm.donothing()
define ptr @resolver() { ret ptr null }
define void @aliased() { ret void }
define void @listed() { ret void }
define void @in_module_asm() { ret void }
define void @in_inline_asm() { ret void }
define void @group() comdat { ret void }
define void @with_block() { br label %target  target: ret void }
define void @user() { call void @declared()  call void asm "call in_inline_asm", ""()  ret void }
"#;

fn parse(text: &str) -> Module {
    Module::parse(text).unwrap()
}

fn print(module: &Module) -> String {
    String::from_utf8(module.to_bytes()).unwrap()
}

fn id(module: &Module, name: &str) -> SymbolId {
    module.symbol(name).unwrap().id()
}

fn spelled<'a>(values: impl Iterator<Item = Value<'a>>) -> Vec<String> {
    values.map(|value| value.to_string()).collect()
}

/// Requires that an edit of the symbol `name` of [`EDITED`] fails for `reason`, and changes nothing.
#[track_caller]
fn refused(name: &str, reason: &str, edit: impl FnOnce(&mut Module, SymbolId) -> Result<(), Error>) {
    let mut module = parse(EDITED);
    let (before, symbol) = (print(&module), id(&module, name));
    let error = edit(&mut module, symbol).expect_err(name);
    assert!(
        error.kind() == ErrorKind::Argument && error.message().contains(reason),
        "{name}: {error:?}"
    );
    assert_eq!(print(&module), before);
}

#[test]
fn symbols_describe_themselves() {
    let module = parse(VIEWED);
    let [table, other, helper, k] = module.symbols().collect::<Vec<_>>()[..] else {
        panic!("four symbols")
    };
    assert_eq!(module.triple().unwrap(), "spir64");
    assert_eq!(
        (table.kind(), table.linkage(), table.line()),
        (SymbolKind::Variable, Linkage::Internal, 2)
    );
    assert_eq!(
        (other.kind(), other.initializer().unwrap().symbol()),
        (SymbolKind::Alias, Some(k))
    );
    assert_eq!(
        (helper.is_definition(), helper.ty(), helper.blocks().count()),
        (false, "i32 (i32)".into(), 0)
    );
    assert_eq!(k.calling_convention().unwrap(), "spir_kernel");
    assert_eq!(k.attributes().collect::<Vec<_>>(), ["nounwind", r#""key"="value""#]);
    assert_eq!(k.string_attribute("key").unwrap(), "value");
    let fields: Vec<Value> = table.initializer().unwrap().parts().collect();
    assert_eq!(
        (fields[0].symbol(), fields[1].string()),
        (Some(helper), Some(b"a\0".to_vec()))
    );
}

#[test]
fn operands_equal_the_values_that_define_them() {
    let module = parse(VIEWED);
    let k = module.symbol("k").unwrap();
    assert_eq!(
        k.blocks().map(|block| block.name()).collect::<Vec<_>>(),
        ["entry", "done"]
    );
    let body: Vec<_> = k.blocks().flat_map(|block| block.instructions()).collect();
    assert_eq!(
        body.iter().map(|each| each.opcode()).collect::<Vec<_>>(),
        ["call", "br", "add", "ret"]
    );
    assert_eq!(
        (body[0].callee(), body[0].line(), body[2].callee()),
        (module.symbol("helper"), 7, None)
    );
    assert_eq!(spelled(body[0].operands()), ["@helper", "-7"]);
    let argument = body[0].arguments().next().unwrap();
    assert_eq!((argument.integer(), argument.ty()), (Some(-7), Some("i32".into())));
    assert_eq!(
        body[2].operands().collect::<Vec<_>>(),
        [body[0].result().unwrap(), k.parameters().next().unwrap()]
    );
}

#[test]
fn metadata_can_be_followed() {
    let module = parse(VIEWED);
    let k = module.symbol("k").unwrap();
    let (name, rows) = module.named_metadata().next().unwrap();
    assert_eq!(
        (name.as_str(), k.attachments().next()),
        ("rows", Some(("note".into(), rows[0])))
    );
    let fields: Vec<Value> = rows[0].parts().collect();
    assert_eq!(
        (fields[0].string(), fields[1].symbol()),
        (Some(b"text".to_vec()), Some(k))
    );
    let (_, file) = k
        .blocks()
        .flat_map(|block| block.instructions())
        .flat_map(|each| each.attachments())
        .next()
        .unwrap();
    let field = file.parts().next().unwrap();
    assert_eq!(file.node_kind().unwrap(), "DIFile");
    assert_eq!(
        (field.field_name(), field.string()),
        (Some("filename".into()), Some(b"a.cl".to_vec()))
    );
}

#[test]
fn an_analysis_knows_users_and_only_of_its_own_module() {
    let module = parse(VIEWED);
    let (analysis, helper) = (
        module.analyze(&Options::default()).unwrap(),
        module.symbol("helper").unwrap(),
    );
    let mut users: Vec<_> = analysis
        .users(helper)
        .iter()
        .map(|by| (by.symbol.name(), by.kind, by.line))
        .collect();
    users.sort_by_key(|user| user.2);
    assert_eq!(
        users,
        [
            ("table".into(), UseKind::Initializer, 2),
            ("k".into(), UseKind::Call, 7)
        ]
    );
    assert!(analysis.undefined() == [helper] && analysis.is_undefined(helper));
    let copy = module.clone();
    assert!(analysis.is_live(helper) && !analysis.is_live(copy.symbol("helper").unwrap()));
}

#[test]
fn renaming_changes_every_mention_and_frees_the_old_name() {
    let mut module = parse(VIEWED);
    let k = id(&module, "k");
    module.rename(k, "new name").unwrap();
    assert_eq!(print(&module), print(&parse(&VIEWED.replace("@k", "@\"new name\""))));
    assert_eq!((module.symbol("k"), module.symbol("new name")), (None, module.get(k)));
}

#[test]
fn renaming_refuses() {
    for (symbol, name, reason) in [
        ("zero", "one", "taken"),
        ("zero", "", "empty"),
        ("zero", "a\0b", "zero byte"),
        ("zero", "llvm.mine", "belong to LLVM"),
        ("llvm.used", "mine", "belong to LLVM"),
        ("in_module_asm", "free", "assembly"),
        ("in_inline_asm", "free", "assembly"),
    ] {
        refused(symbol, reason, |module, id| module.rename(id, name));
    }
}

#[test]
fn a_symbol_that_becomes_local_loses_its_visibility() {
    let mut module = parse("@x = hidden global i8 0");
    module.set_linkage(id(&module, "x"), Linkage::Internal).unwrap();
    assert_eq!(print(&module), "@x = internal global i8 0\n");
}

#[test]
fn setting_a_linkage_refuses() {
    for (symbol, linkage) in [
        ("llvm.used", Linkage::External),
        ("declared", Linkage::Internal),
        ("user", Linkage::ExternWeak),
        ("zero", Linkage::Appending),
        ("one", Linkage::Common),
        ("fixed", Linkage::Common),
        ("user", Linkage::Common),
        ("aliased", Linkage::AvailableExternally),
        ("group", Linkage::AvailableExternally),
        ("outer", Linkage::AvailableExternally),
        ("alias", Linkage::Weak),
        ("imported", Linkage::External),
    ] {
        refused(symbol, "does not allow", |module, id| module.set_linkage(id, linkage));
    }
}

#[test]
fn attributes_change_on_one_symbol_of_a_group() {
    let mut module = parse(r#"declare void @f() #0  declare void @g() #0  attributes #0 = { cold "key"="old" }"#);
    let f = id(&module, "f");
    module.add_attribute(f, r#""key"="new""#).unwrap();
    assert!(module.remove_attribute(f, "cold").unwrap() && !module.remove_attribute(f, "cold").unwrap());
    let module = parse(&print(&module));
    let attributes: Vec<Vec<String>> = module.symbols().map(|symbol| symbol.attributes().collect()).collect();
    assert_eq!(attributes, [vec![r#""key"="new""#], vec!["cold", r#""key"="old""#]]);
}

#[test]
fn adding_an_attribute_refuses() {
    refused("alias", "it is an alias", |module, id| module.add_attribute(id, "cold"));
    for text in [
        "",
        "cold nounwind",
        "#0",
        "align 4",
        "unnamed_addr",
        "(",
        "cold @x = global i8 0",
        "cold !a = !{}",
        "cold module asm \"\"",
    ] {
        refused("user", "not one attribute", |module, id| module.add_attribute(id, text));
    }
}

#[test]
fn replacing_casts_a_typed_pointer() {
    let mut module = parse("@old = global i8 0  @new = global i32 0  @user = global i8* @old");
    module.replace_uses(id(&module, "old"), id(&module, "new")).unwrap();
    assert!(print(&module).contains("@user = global i8* bitcast (i32* @new to i8*)"));
}

#[test]
fn replacing_refuses() {
    for (old, new, reason) in [
        ("in_module_asm", "user", "assembly"),
        ("in_inline_asm", "user", "assembly"),
        ("with_block", "user", "block address"),
        ("aliased", "declared", "needs a definition"),
        ("aliased", "alias", "needs a definition"),
        ("declared", "llvm.ctpop.i32", "cannot be cast"),
        ("llvm.ctpop.i32", "declared", "cannot be cast"),
        ("listed", "llvm.donothing", "no address"),
        ("listed", "picked", "a list that holds it"),
        ("local", "zero", "thread-local"),
        ("resolver", "user", "resolver"),
    ] {
        refused(old, reason, |module, old| module.replace_uses(old, id(module, new)));
    }
    refused("listed", "with a name", |module, old| {
        let unnamed = module
            .symbols()
            .find(|symbol| symbol.name_bytes().is_empty())
            .unwrap()
            .id();
        module.replace_uses(old, unnamed)
    });
}

#[test]
fn symbols_that_use_one_another_are_removed_together() {
    let mut module = parse("@a = global ptr @b  @b = global ptr @a  @c = global i8 0");
    let (a, b) = (id(&module, "a"), id(&module, "b"));
    module.remove(&[a, b]).unwrap();
    assert_eq!(
        (print(&module).as_str(), module.get(a), module.symbol("a")),
        ("@c = global i8 0\n", None, None)
    );
    assert!(
        module
            .rename(a, "again")
            .unwrap_err()
            .message()
            .contains("not in this module")
    );
}

#[test]
fn removing_refuses() {
    for (symbol, reason) in [
        ("declared", "`user` uses it"),
        ("aliased", "`alias` uses it"),
        ("listed", "`llvm.used` uses it"),
        ("with_block", "`label` uses it"),
        ("in_inline_asm", "`user` uses it"),
        ("in_module_asm", "assembly"),
    ] {
        refused(symbol, reason, |module, id| module.remove(&[id]));
    }
}

#[test]
fn errors_have_a_kind_and_a_place() {
    let source = Source::new("in.ll", "define void @f() {\n  call void @absent()\n  ret void\n}").unwrap();
    let error = source.run(&Pipeline::new([]), &Options::default()).unwrap_err();
    let place = error.location().unwrap();
    assert_eq!((error.kind(), place.line, place.column), (ErrorKind::Syntax, 2, 13));
    assert_eq!(&place.excerpt[place.highlight.clone()], "@absent");
    assert_eq!(error.to_string(), format!("in.ll:2:13: {}", error.message()));

    let twice = parse("\n@x = global i8 0");
    let error = llpost::link([twice.clone(), twice], &[], &Options::default()).unwrap_err();
    assert_eq!((error.kind(), error.location().unwrap().line), (ErrorKind::Link, 2));
    assert_eq!(Module::parse(b"BC\xC0\xDE").unwrap_err().kind().name(), "bitcode");
}

#[test]
fn choices_parse_from_their_names() {
    assert_eq!("weak_odr".parse().ok(), Some(Linkage::WeakOdr));
    assert_eq!("source".parse().ok(), Some(SplitBy::Source));
    assert_eq!("max".parse().ok(), Some(VersionPolicy::Max));
    assert_eq!("emulation".parse().ok(), Some(SpecConstantMode::Emulation));
    assert_eq!(
        "file".parse::<SplitBy>().unwrap_err().message(),
        "`file` is not one of: kernel, source, none"
    );
}

/// What may cross threads is part of the promise, so losing it must not compile.
const _: () = {
    const fn shared<T: Send + Sync>() {}
    const fn cloned<T: Send + Sync + Clone>() {}
    shared::<(Source, Analysis, Split)>();
    cloned::<(Module, Symbol, Options, Pipeline, Report, Error)>();
};

#[test]
fn one_library_serves_many_threads() {
    let text: String = (0..8)
        .map(|n| format!("define i32 @f{n}() {{ ret i32 {n} }}\n"))
        .collect();
    let library = &Source::new("library.ll", text).unwrap();
    let link = |n| {
        let program = parse(&format!("declare i32 @f{n}()  @user = global ptr @f{n}"));
        let (linked, _) = llpost::link([program], &[library], &Options::default()).unwrap();
        assert_eq!(linked.symbols().count(), 2);
        assert!(print(&linked).contains(&format!("ret i32 {n}")));
    };
    thread::scope(|scope| (0..8).for_each(|n| _ = scope.spawn(move || link(n))));
}

#[test]
fn messages_name_options_and_not_flags() {
    let module = Module::parse("define void @f() { ret void }").unwrap();
    let mut options = Options::default();
    options.keep.push("absent".into());
    let warnings = module.analyze(&options).unwrap().warnings().to_vec();
    assert_eq!(
        warnings.iter().map(|warning| warning.option).collect::<Vec<_>>(),
        [Some("keep"), None]
    );
    options.entries.push("f".into());
    let error = module.analyze(&options).unwrap_err();
    assert_eq!(error.option(), Some("entries"));
    for message in warnings
        .iter()
        .map(|warning| &*warning.message)
        .chain([error.message()])
    {
        assert!(!message.contains("--"), "{message}");
    }
}
