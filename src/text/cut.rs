//! Finds out whether a text ends before it should.

use super::fault::{Fallible, Fault};
use super::lexer::{Kind, Lexer};
use super::{ItemKind, Outline};

/// What a declaration, a variable or a comdat may end in. Those with a `(` need their arguments.
const LAST_WORDS: &str = "align( addrspace( allockind( allocsize( alignstack( captures( code_model( comdat \
    denormal_fpenv( gc( memory( partition( prefix( prologue( section( vscale_range( \
    any exactmatch largest nodeduplicate noduplicates samesize \
    no_sanitize_address no_sanitize_hwaddress sanitize_address sanitize_address_dyninit sanitize_hwaddress \
    sanitize_memory sanitize_memtag sanitize_thread local_unnamed_addr unnamed_addr \
    alwaysinline argmemonly builtin cold convergent disable_sanitizer_instrumentation hot inaccessiblememonly \
    inaccessiblemem_or_argmemonly inlinehint jumptable minsize mustprogress naked nobuiltin nocallback nocf_check \
    nodivergencesource noduplicate nofree noimplicitfloat noinline nomerge nonlazybind noprofile norecurse noredzone \
    noreturn nosync nounwind null_pointer_is_valid optforfuzzing optnone optsize readnone readonly returns_twice \
    safestack shadowcallstack speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable willreturn \
    writeonly";

/// Refuses a text that stops inside a known word, or inside a summary. The grammar lets these pass, because it takes
/// any word for an attribute.
pub fn check_end(outline: Outline) -> Fallible<()> {
    let Some(last) = outline.items.last() else { return Ok(()) };
    // Lexing the item again is worth avoiding, as it may be huge.
    let may_end_in_word = last.end as usize == outline.text.len()
        && outline.text.last().is_some_and(|byte| *byte == b'_' || byte.is_ascii_alphabetic());
    if !may_end_in_word && last.kind != ItemKind::Summary {
        return Ok(());
    }
    let Some(token) = Lexer::new(outline.text, last.span()).last() else { return Ok(()) };
    let word = token.text(outline.text);
    let known = || LAST_WORDS.split(' ').map(str::as_bytes);
    let is_cut = match last.kind {
        ItemKind::Summary => !matches!(token.kind, Kind::CloseParen | Kind::Number),
        _ => {
            token.kind == Kind::Word
                && known().any(|known| known.starts_with(word))
                && known().all(|known| known != word)
        }
    };
    if is_cut { Err(Fault::syntax(token, "unexpected end of input, which seems cut off")) } else { Ok(()) }
}

/// Whether the last item leaves a bracket open. It then holds all the items that were meant to follow it.
pub fn ends_in_open_bracket(outline: Outline) -> bool {
    use Kind::*;
    let Some(last) = outline.items.last() else { return false };
    let mut depth = 0i64;
    for token in Lexer::new(outline.text, last.span()) {
        match token.kind {
            OpenParen | OpenBracket | OpenBrace | OpenTuple | OpenPacked => depth += 1,
            CloseParen | CloseBracket | CloseBrace => depth -= 1,
            _ => {}
        }
    }
    depth > 0
}
