; Printed in the usual order, the word would follow the alignment.
define void @f() { load i8, align 4, ptr null acquire ret void }
