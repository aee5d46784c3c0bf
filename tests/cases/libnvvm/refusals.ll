; What libNVVM cannot compile is an error that names it.
; RUN: refuses() { echo "$1" | not llpost --passes= --dialect nvvm-20 2>&1 | grep -F "$2"; }
; RUN: refuses 'define fp128 @f(fp128 %x) { ret fp128 %x }' 'the type `fp128`, which `@f` has'
; RUN: refuses 'define double @f(i200 %x) { %r = sitofp i200 %x to double  ret double %r }' '`sitofp` on 200 bits'
; RUN: refuses 'declare void @llvm.x86.sse2.pause()  define void @f() { call void @llvm.x86.sse2.pause()  ret void }' 'llvm.x86.sse2.pause'
; RUN: refuses 'define void @f(ptr %p) { call void @llvm.clear_cache(ptr %p, ptr %p)  ret void }' 'llvm.clear_cache'
; RUN: refuses 'define void @f(ptr %p) { %c = cmpxchg ptr %p, i128 0, i128 1 monotonic monotonic  ret void }' '`cmpxchg` of 16 bytes'
; RUN: refuses '@own = thread_local global i32 0' '`thread_local`'
; RUN: refuses '@a = global i32 0  @b = alias i32, ptr @a' 'a second visible name for a variable'
; RUN: refuses '@a = internal global i32 0  @b = alias i32, ptr @a  define void @f() { call void asm "ld r, [a];", ""()  ret void }' 'a second visible name for a variable'
; RUN: refuses '@a = global i32 0  @b = internal alias i32, ptr @a  define void @f() { call void asm "ld r, [b];", ""()  ret void }' 'a second name for a variable, in assembly'

; A type that contains itself is for the verifier to refuse, and must not make the conversion overflow its stack.
; RUN: echo '%T = type { %T, i24 }  define void @f(ptr %p) { %x = load %T, ptr %p  ret void }' | llpost --passes= --dialect nvvm-7
