//! Finds out whether a text ends before it should.

use super::fault::{Fallible, Fault};
use super::lexer::{Kind, Lexer};
use super::{ItemKind, Outline};
use crate::llvm::{Argument, AttrKind, Place, Property, UnnamedAddr};

/// A word near the end of a declaration or a variable.
struct LastWord {
    word: &'static str,
    needs_arguments: bool,
}

fn last_words() -> Vec<LastWord> {
    let mut words = vec![
        LastWord {
            word: "comdat",
            needs_arguments: false,
        },
        LastWord {
            word: "addrspace",
            needs_arguments: true,
        },
    ];
    words.extend(UnnamedAddr::ALL.iter().map(|it| LastWord {
        word: it.word(),
        needs_arguments: false,
    }));
    words.extend(Property::ALL.iter().map(|it| LastWord {
        word: it.word(),
        needs_arguments: true,
    }));
    for &kind in AttrKind::ALL {
        let row = kind.row();
        if kind == AttrKind::Alignment || row.places.contains(&Place::Function) || row.places.contains(&Place::Variable)
        {
            let needs_arguments = !matches!(
                row.argument,
                Argument::None | Argument::UnwindTable | Argument::OptionalBytes
            );
            words.push(LastWord {
                word: kind.word(),
                needs_arguments,
            });
        }
    }
    words
}

/// Refuses a text that stops inside a known word, or inside a summary. The grammar lets these pass, because it takes
/// any word for an attribute.
pub fn check_end(outline: Outline) -> Fallible<()> {
    let Some(last) = outline.items.last() else {
        return Ok(());
    };
    // Lexing the item again is worth avoiding, as it may be huge.
    let may_end_in_word = last.end as usize == outline.text.len()
        && outline
            .text
            .last()
            .is_some_and(|byte| *byte == b'_' || byte.is_ascii_alphabetic());
    if !may_end_in_word && last.kind != ItemKind::Summary {
        return Ok(());
    }
    let Some(token) = Lexer::new(outline.text, last.span()).last() else {
        return Ok(());
    };
    let word = token.text(outline.text);
    let is_cut = match last.kind {
        ItemKind::Summary => !matches!(token.kind, Kind::CloseParen | Kind::Number),
        _ => {
            let known = last_words();
            let is_whole = known
                .iter()
                .any(|known| known.word.as_bytes() == word && !known.needs_arguments);
            token.kind == Kind::Word && !is_whole && known.iter().any(|known| known.word.as_bytes().starts_with(word))
        }
    };
    if is_cut {
        Err(Fault::syntax(token, "unexpected end of input, which seems cut off"))
    } else {
        Ok(())
    }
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
