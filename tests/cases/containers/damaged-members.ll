; A member or a part that is damaged, or has only machine code for the chosen target, is an error that names it.
; RUN: split-file %s %t.d
; RUN: cd %t.d
; RUN: for name in first second; do sed s/NAME/$name/ unit.ll | llvm-as-22 -o $name.bc; done
; RUN: llc-22 -mcpu=gfx90a -filetype=obj second.bc -o device.elf
; RUN: echo | llc-22 -mtriple=x86_64-linux -filetype=obj -o host.o
; RUN: llvm-objcopy-22 --add-section .llvmbc=second.bc host.o whole.o
; RUN: archive() { rm -f lib.a; llvm-ar-22 rcS lib.a "$@"; }
;
; The host's machine code and files that are no code are passed over. Text needs no particular name or first line.
; RUN: echo 'Built on Tuesday' > notes.txt; echo 'define amdgpu_kernel void @third() { ret void }' > third.o
; RUN: archive first.bc host.o notes.txt whole.o third.o; test $(llpost lib.a | grep -c '^define') = 3
;
; RUN: head -c -100 whole.o > cut.o; head -c 3 second.bc > short.o; : > empty.o
; RUN: (head -c 16 /dev/zero; tail -c +17 whole.o) > zeroed.o; (echo -n X; tail -c +2 second.bc) > garbled.bc
; RUN: llvm-objcopy-22 --add-section .llvmbc=zeroed.o host.o section.o
; RUN: llvm-objcopy-22 --add-section .nv_fatbin=device.elf host.o cuda.o
; RUN: for bad in cut.o short.o empty.o zeroed.o garbled.bc section.o device.elf cuda.o; do
; RUN:   archive first.bc $bad; not llpost lib.a 2>&1 | grep -F "error: lib.a($bad)"
; RUN: done
;
; RUN: not llpost host.o 2>&1 | grep 'an ELF file without bitcode'
; RUN: not llpost cut.o 2>&1 | grep 'damaged or cut off'
;
; An archive that is cut between two members.
; RUN: llvm-ar-22 rc indexed.a first.bc second.bc; head -c -$((60 + $(wc -c < second.bc))) indexed.a > cut.a
; RUN: not llpost cut.a 2>&1 | grep 'cut.a .* cut off'
;
; RUN: bundle() { clang-offload-bundler-22 -targets=host-x86_64-pc-linux-gnu,hip-amdgcn-amd-amdhsa--gfx90a,hip-amdgcn-amd-amdhsa--gfx942 -input=/dev/null "$@" -output=bundle; }
; RUN: for bad in empty.o zeroed.o short.o; do
; RUN:   bundle -type=bc -input=$bad -input=first.bc; not llpost bundle --target gfx942 2>&1 | grep 'error: bundle(.*gfx90a)'
; RUN: done
; RUN: bundle -type=ll -input=empty.o -input=unit.ll; not llpost bundle 2>&1 | grep 'gfx90a) is empty'
; RUN: bundle -type=ll -input=unit.ll -input=unit.ll; sed -i '/START.*gfx90a/d' bundle; not llpost bundle 2>&1 | grep 'belongs to no part'
;
; RUN: bundle -type=bc -input=device.elf -input=first.bc
; RUN: llpost bundle --target gfx942 | grep @first
; RUN: not llpost bundle --target gfx90a 2>&1 | grep 'gfx90a).* machine code'
; RUN: not llpost bundle 2>&1 | grep 'several targets'
; RUN: llvm-offload-binary -o both.o --image=file={device.elf,second.bc}',triple=amdgcn-amd-amdhsa,arch=gfx90a,kind=hip'
; RUN: llpost both.o | grep @second
;
; Byte 24 is the first of the hash.
; RUN: bundle -type=bc -compress -input=first.bc -input=second.bc; llpost bundle --target gfx90a | grep @first
; RUN: printf 'hash' | dd of=bundle bs=1 seek=24 conv=notrunc status=none
; RUN: not llpost bundle --target gfx90a 2>&1 | grep 'do not fit its hash'

;--- unit.ll
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @NAME() {
  ret void
}
