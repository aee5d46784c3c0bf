; The outline took this for a declaration, and the parser for a definition.
@a = external(1) global i8 0
@last = external global i8
