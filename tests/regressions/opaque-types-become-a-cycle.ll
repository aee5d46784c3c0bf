; Each module completes the opaque type of the other with an alias.
%A = type opaque
%B = type %A
@a = external global %B
;---
%B = type opaque
%A = type %B
@b = external global %A
