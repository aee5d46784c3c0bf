use super::*;

fn parse(text: &str) -> DataLayout {
    DataLayout::parse(text.as_bytes())
}

#[test]
fn each_entry_knows_its_releases() {
    assert_eq!(
        parse("e-m:e-p:32:32-i64:64-a:0:32-s0:64:64-n8:16-ni:7-S128-P1-A5").releases(),
        Releases::ALL
    );
    assert_eq!(parse("e-G1").releases(), Releases::since(12));
    assert_eq!(parse("p:64:64:64:20").releases(), Releases::since(14));
    assert_eq!(parse("p3(shared):32:32").releases(), Releases::since(22));
    assert_eq!(parse("pz1:64:64").releases(), Releases::since(23));
    assert_eq!(parse("Fi0").releases(), Releases::between(9, 19));
    assert_eq!(parse("i8:16").releases(), Releases::until(15));
}

#[test]
fn a_malformed_layout_says_why() {
    let fault = |text| parse(text).check().unwrap_err().to_string();
    assert_eq!(
        fault("e-i64:6t"),
        "the data layout's entry `i64:6t` is malformed: `6t` is no number"
    );
    assert_eq!(fault("e-"), "the data layout has an empty entry");
    assert!(fault("i32:24").ends_with("is no power of two"));
    assert!(fault("p1(x):8:8-p2(x):8:8").ends_with("has the same name"));
    assert!(fault("i8:16-ve").ends_with("the entries before it"));
}

#[test]
fn the_last_entry_for_a_thing_counts() {
    let layout = parse("E-A1-i64:32-e-A2-i64:64:128");
    assert!(!layout.is_big_endian);
    assert_eq!(layout.alloca_space, AddrSpace(2));
    assert_eq!(layout.integer(33), Alignments { abi: 8, preferred: 16 });
    assert_eq!(layout.integer(256), layout.integer(64));
}

#[test]
fn a_fork_keeps_its_text_and_its_sizes() {
    let text = "e-pf200:128:128:128:64-z1-A200";
    let layout = parse(text);
    assert_eq!(layout.text(), text.as_bytes());
    assert_eq!(layout.pointer(layout.alloca_space).bits, 128);
    assert_eq!(layout.releases(), Releases::ALL);
    assert!(!layout.is_certain());
}
