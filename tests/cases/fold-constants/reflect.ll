; The module's flags and attributes answer, --define wins over them, and a branch that is not taken goes even at -O0.
; RUN: llpost --passes=fold-constants %s | llvm-as-22 | llvm-dis-22 | FileCheck %s --check-prefixes=CHECK,OWN
; RUN: llpost --passes=fold-constants --define __CUDA_FTZ=0 --define MINE=5 %s | FileCheck %s --check-prefixes=CHECK,GIVEN
; RUN: llpost --passes=fold-constants --define MIME=5 %s 2>&1 >/dev/null | FileCheck %s --check-prefix=TYPO
; TYPO: `MIME` names no variable and no key{{.*}}did you mean `MINE`

target triple = "nvptx64-nvidia-cuda"

@flush = private addrspace(4) constant [11 x i8] c"__CUDA_FTZ\00"
@architecture = private constant [12 x i8] c"__CUDA_ARCH\00"
@mine = private constant [5 x i8] c"MINE\00"

declare i32 @__nvvm_reflect(ptr)
declare i32 @llvm.nvvm.reflect(ptr)
declare void @only_on_hopper()

; CHECK-LABEL: define i32 @by_flag
; OWN-NEXT: ret i32 1
; GIVEN-NEXT: ret i32 0
define i32 @by_flag() {
  %answer = call i32 @llvm.nvvm.reflect(ptr addrspacecast (ptr addrspace(4) @flush to ptr))
  ret i32 %answer
}

; CHECK-LABEL: define i32 @not_set
; OWN-NEXT: ret i32 0
; GIVEN-NEXT: ret i32 5
define i32 @not_set() {
  %answer = call i32 @__nvvm_reflect(ptr @mine)
  ret i32 %answer
}

; CHECK-LABEL: define i32 @unknown_key
; CHECK-NEXT: call i32 @__nvvm_reflect(ptr %key)
define i32 @unknown_key(ptr %key) {
  %answer = call i32 @__nvvm_reflect(ptr %key)
  ret i32 %answer
}

; CHECK-LABEL: define void @unoptimized
; CHECK-NEXT: br label %done
; CHECK-NOT: call
; CHECK: ret void
define void @unoptimized() noinline optnone "target-cpu"="sm_80" {
  %version = call i32 @__nvvm_reflect(ptr @architecture)
  %is_new = icmp sge i32 %version, 900
  br i1 %is_new, label %new, label %done
new:
  call void @only_on_hopper()
  br label %done
done:
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"nvvm-reflect-ftz", i32 1}
