; The numbers that values take by themselves run past 32 bits.
define void @f(i8 %4294967294, i8, i8) { ret void }
