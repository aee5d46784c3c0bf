//! Values that take the place of locals, gathered while a function is edited and applied in one walk.

use crate::ir::{Editor, Id, Keyword, LocalId, Value};

/// Unlike [`Editor::replace_uses`], it takes linear time however long the chains of replacements get.
#[derive(Default)]
pub struct Substitutions(Vec<Option<Value>>);

impl Substitutions {
    /// Replaces `local`, unless it is replaced already.
    pub fn set(&mut self, local: LocalId, value: Value) {
        let mut value = self.resolve(value);
        if value == Value::Local(local) {
            // Only unreachable code can define a value by itself.
            value = Value::Keyword(Keyword::Undef);
        }
        if self.0.len() <= local.index() {
            self.0.resize(local.index() + 1, None);
        }
        self.0[local.index()].get_or_insert(value);
    }

    fn next(&self, value: Value) -> Option<Value> {
        *self.0.get(value.as_local()?.index())?
    }

    /// What `value` stands for in the end.
    pub fn resolve(&mut self, mut value: Value) -> Value {
        let mut last = value;
        while let Some(next) = self.next(last) {
            last = next;
        }
        while let (Value::Local(local), Some(next)) = (value, self.next(value)) {
            self.0[local.index()] = Some(last);
            value = next;
        }
        last
    }

    /// The one value that a phi with this result chooses from, itself aside.
    pub fn only_choice(&mut self, result: LocalId, choices: impl Iterator<Item = Value>) -> Option<Value> {
        let mut only = None;
        for choice in choices {
            let choice = self.resolve(choice);
            if choice != Value::Local(result) && *only.get_or_insert(choice) != choice {
                return None;
            }
        }
        only
    }

    pub fn apply(mut self, editor: &mut Editor) {
        if !self.0.is_empty() {
            editor.rewrite_locals(|value| self.resolve(value));
        }
        // A call through a pointer may have become a direct one.
        editor.require_call_locations();
    }
}
