; Completing the type would take the result from a call.
%F = type opaque
define void @f() { call %F null() ret void }
;---
%F = type void ()
define void @g() { call %F null() ret void }
