; Printed in the usual order, the word would follow the index.
define void @f() { insertvalue { i8 } undef, i8 1 word, 0 ret void }
