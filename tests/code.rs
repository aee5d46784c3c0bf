//! The builder, the editor and a user's pass: what they make, and that misuse changes nothing.

use std::panic::{AssertUnwindSafe, catch_unwind};

use llpost::code::{
    AddrSpace, AttrIndex, AttrKind, Attribute, Constant, Editor, Flag, IntPredicate, Journal, Opcode, Pass, Primitive,
    Qualifiers, TypeKind, View,
};
use llpost::{Error, ErrorKind, Module, Options, Pipeline, Source, SymbolId};

const PROGRAM: &str = "define i32 @square(i32 %x) {
  %product = mul i32 %x, %x
  ret i32 %product
}

define i32 @f(i32 %x, float %y) {
entry:
  %a = add nsw i32 %x, 1
  %b = call i32 @square(i32 %a)
  ret i32 %b
}
";

fn program() -> (Module, SymbolId) {
    let module = Module::parse(PROGRAM).unwrap();
    let f = module.symbol("f").unwrap().id();
    (module, f)
}

fn text(module: &Module) -> String {
    module.verify(&Options::default()).unwrap();
    String::from_utf8(module.to_bytes()).unwrap()
}

/// Requires that the edit of `@f` fails with these words, and leaves the module as it was.
fn refused<T: std::fmt::Debug>(words: &str, work: impl FnOnce(&mut Editor) -> Result<T, Error>) {
    let (mut module, f) = program();
    let error = module.edit(f, work).unwrap_err();
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!(text(&module), PROGRAM);
}

#[test]
fn a_block_is_split_for_a_check() {
    let (mut module, f) = program();
    let edit = |editor: &mut Editor| {
        let (x, call) = (editor.parameters()[0], editor.instructions()[1]);
        let otherwise = editor.split_block(call)?;
        let (jump, then) = (editor.instructions()[1], editor.add_block());
        let zero = editor.builder().int(x.ty(), 0)?;
        let condition = editor.compare(IntPredicate::Eq, x, zero)?;
        editor.replace(
            jump,
            View::Branch {
                condition,
                then,
                otherwise,
            },
        )?;
        editor.set_name(otherwise, "fine")?;
        editor.set_name(then, "bad")?;
        let void = editor.builder().ty(TypeKind::Primitive(Primitive::Void))?;
        editor.at_end(then)?.call_intrinsic("llvm.trap", void, &[])?;
        editor.insert(View::Other {
            opcode: Opcode::Unreachable,
            ty: None,
            operands: Vec::new(),
        })
    };
    module.edit(f, edit).unwrap();
    let expected = PROGRAM.replace(
        "  %b =",
        "%c = icmp eq i32 %x, 0  br i1 %c, label %bad, label %fine  fine: %b =",
    );
    let expected = expected.replace("ret i32 %b", "ret i32 %b  bad: call void @llvm.trap()  unreachable")
        + "declare void @llvm.trap()";
    let expected = Module::parse(expected.replace("%c", "%0")).unwrap();
    assert_eq!(expected.differences(&Module::parse(text(&module)).unwrap()), []);
}

#[test]
fn a_clone_is_changed_alone_and_then_inlined() {
    let (mut module, f) = program();
    let double = module
        .clone_function(module.symbol("square").unwrap().id(), "double")
        .unwrap();
    let add = |editor: &mut Editor| {
        let (x, product) = (editor.parameters()[0], editor.instructions()[0]);
        editor.replace(
            product,
            View::Binary {
                opcode: Opcode::Add,
                left: x,
                right: x,
            },
        )
    };
    module.edit(double, add).unwrap();
    let redirect = |editor: &mut Editor| {
        let id = editor.instructions()[1];
        let View::Call(mut call) = editor.view(id)? else {
            panic!()
        };
        call.callee = editor.builder().address_of(double)?;
        editor.replace(id, View::Call(call))
    };
    module.edit(f, redirect).unwrap();
    let call = module.get(f).unwrap().instructions().nth(1).unwrap().id();
    module.inline_calls(&[call], &Options::default()).unwrap();
    let result = text(&module);
    assert!(
        result.contains("add i32 %a, %a") && result.contains("mul i32 %x, %x") && !result.contains("@double"),
        "{result}"
    );
}

#[test]
fn a_built_module_has_line_tables_and_goes_to_any_dialect() {
    let mut module = Module::empty("lines");
    let mut builder = module.builder();
    let int = builder.ty(TypeKind::Int(32)).unwrap();
    let pointer = builder.pointer(int, AddrSpace::DEFAULT).unwrap();
    let signature = builder.signature(int, &[pointer]).unwrap();
    let function = builder.add_function("read", signature).unwrap();
    let unit = builder.add_compile_unit("/src", "read.toy", "toy").unwrap();
    let body = |editor: &mut Editor| {
        editor.set_source(unit, 3)?;
        editor.set_line(4, 9)?;
        let value = editor.compute(View::Load {
            ty: int,
            pointer: editor.parameters()[0],
        })?;
        editor.insert(View::Return { value: Some(value) })
    };
    module.edit(function, body).unwrap();
    for (dialect, spelling) in [("llvm-7", "i32*"), ("llvm-23", "ptr ")] {
        let mut options = Options::default();
        options.dialect = Some(dialect.parse().unwrap());
        let written = Module::parse(module.to_bitcode(&options).unwrap()).unwrap();
        assert!(text(&written).contains(spelling));
        let mut instructions = written.symbol("read").unwrap().instructions();
        assert_eq!(
            instructions.find(|it| it.opcode() == "load").unwrap().source_position(),
            Some((4, 9))
        );
    }
}

#[test]
fn ill_typed_instructions_are_refused_at_the_call() {
    let (mut module, f) = program();
    let attempts = |editor: &mut Editor| {
        let ([x, y], entry) = (<[_; 2]>::try_from(editor.parameters()).unwrap(), editor.blocks()[0]);
        let (square, sum) = (editor.builder().find("square").unwrap(), editor.instructions()[0]);
        let mut exact = Qualifiers::default();
        exact.flags = Flag::Exact.into();
        let outcomes = [
            editor.binary(Opcode::Add, x, y).map(drop),
            editor.binary(Opcode::FAdd, x, x).map(drop),
            editor.binary(Opcode::Load, x, x).map(drop),
            editor.compare(IntPredicate::Eq, y, y).map(drop),
            editor.cast(Opcode::ZExt, x, x.ty()).map(drop),
            editor.call(square, &[y]).map(drop),
            editor.call_intrinsic("llvm.sqrt", x.ty(), &[x]).map(drop),
            editor.insert(View::Load { ty: x.ty(), pointer: x }).map(drop),
            editor.insert(View::Return { value: Some(y) }).map(drop),
            editor.insert(View::Jump { target: x }).map(drop),
            editor
                .insert(View::Branch {
                    condition: x,
                    then: entry,
                    otherwise: entry,
                })
                .map(drop),
            editor.replace(
                sum,
                View::Unary {
                    opcode: Opcode::FNeg,
                    value: y,
                },
            ),
            editor.replace_uses(x, y),
            editor.set_qualifiers(sum, &exact),
            editor.add_attribute(sum, AttrIndex::Function, Attribute::Enum(AttrKind::Cold)),
        ];
        Ok(outcomes.iter().position(Result::is_ok))
    };
    assert_eq!(module.edit(f, attempts).unwrap(), None);
    assert_eq!(text(&module), PROGRAM);
}

#[test]
fn the_builder_refuses_what_llvm_has_not() {
    let (mut module, f) = program();
    let mut builder = module.builder();
    let (int, void) = (
        builder.ty(TypeKind::Int(32)).unwrap(),
        builder.ty(TypeKind::Primitive(Primitive::Void)).unwrap(),
    );
    let (one, signature) = (builder.int(int, 1).unwrap(), builder.signature(void, &[]).unwrap());
    let pair = builder.ty(TypeKind::Array { len: 2, element: int }).unwrap();
    let outcomes = [
        builder.ty(TypeKind::Int(0)).map(drop),
        builder.ty(TypeKind::Array { len: 1, element: void }).map(drop),
        builder.float(int, 1.0).map(drop),
        builder.constant(pair, Constant::Aggregate(vec![one])).map(drop),
        builder.add_function("f", signature).map(drop),
        builder.add_function("g", int).map(drop),
        builder.add_variable("v", void, AddrSpace::DEFAULT).map(drop),
        builder.set_initializer(f, one),
        builder.add_attribute(f, AttrIndex::Param(1), Attribute::Enum(AttrKind::NonNull)),
        builder.add_attribute(f, AttrIndex::Param(2), Attribute::Enum(AttrKind::NoUndef)),
    ];
    assert_eq!(outcomes.iter().position(Result::is_ok), None);
    assert_eq!(text(&module), PROGRAM);
}

#[test]
fn a_broken_body_is_undone() {
    refused("%a", |editor| editor.remove(editor.instructions()[0]));
    refused("terminator", |editor| Ok(editor.add_block()));
    refused("dominate", |editor| {
        let [sum, call, _] = editor.instructions()[..] else {
            panic!()
        };
        let later = editor.result(call)?.unwrap();
        editor.before(sum)?.binary(Opcode::Add, later, later)
    });

    let (mut module, f) = program();
    let panicking = |editor: &mut Editor| -> Result<(), Error> {
        editor.remove(editor.instructions()[2])?;
        panic!("the user's own fault")
    };
    assert!(catch_unwind(AssertUnwindSafe(|| module.edit(f, panicking))).is_err());
    assert_eq!(text(&module), PROGRAM);
}

#[test]
fn foreign_and_outdated_ids_are_refused() {
    let (other, other_f) = program();
    let function = other.get(other_f).unwrap();
    let (x, sum) = (
        function.parameters().next().unwrap().id(),
        function.instructions().next().unwrap().id(),
    );
    refused("another module", |editor| editor.binary(Opcode::Add, x, x));
    refused("another module", |editor| editor.builder().int(x.ty(), 1));
    refused("another module", |editor| editor.remove(sum));
    refused("symbol", |editor| editor.call(other_f, &editor.parameters()));

    let (mut module, f) = program();
    let square = module.symbol("square").unwrap().id();
    let (x, sum) = module
        .edit(f, |editor| Ok((editor.parameters()[0], editor.instructions()[0])))
        .unwrap();
    let complaint = |outcome: Result<(), Error>| outcome.unwrap_err().to_string();
    assert!(
        complaint(module.edit(square, |editor| editor.binary(Opcode::Add, x, x).map(drop))).contains("body of `f`")
    );
    assert!(complaint(module.edit(f, |editor| editor.remove(sum))).contains("last edited"));
    module.convert("llvm-14".parse().unwrap(), &Options::default()).unwrap();
    assert!(complaint(module.builder().int(x.ty(), 1).map(drop)).contains("a conversion"));
}

/// Makes an alias point at a declaration, which no single call can see to be a fault.
struct DanglingAlias;

impl Pass for DanglingAlias {
    fn name(&self) -> &'static str {
        "dangle"
    }

    fn run(&self, module: &mut Module, _: &Options, _: &mut Journal) -> Result<(), Error> {
        let mut builder = module.builder();
        let int = builder.ty(TypeKind::Int(32))?;
        let declared = builder.add_variable("declared", int, AddrSpace::DEFAULT)?;
        let address = builder.address_of(declared)?;
        builder.add_alias("alias", int, address).map(drop)
    }
}

#[test]
fn verifying_names_the_users_pass() {
    let source = Source::new("in.ll", "define spir_kernel void @k() { ret void }").unwrap();
    let (pipeline, mut options) = (
        Pipeline::new([llpost::Pass::Dce]).then_own(DanglingAlias),
        Options::default(),
    );
    assert_eq!(pipeline.to_string(), "dce,dangle");
    assert_eq!(source.run(&pipeline, &options).unwrap().1.passes[1].pass, "dangle");
    options.verify = true;
    let error = source.run(&pipeline, &options).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Invalid && error.to_string().contains("dangle"),
        "{error}"
    );
}
