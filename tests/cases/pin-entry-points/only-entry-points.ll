; Each linkonce linkage has its weak form. Other functions, and other linkages, stay.
; RUN: llpost --passes=pin-entry-points --keep kept %s | llvm-as-22 | llvm-dis-22 | FileCheck %s
; CHECK: define weak spir_kernel void @any()
; CHECK: define weak_odr void @kept()
; CHECK: define internal spir_kernel void @local()
; CHECK: define linkonce_odr void @helper()

define linkonce spir_kernel void @any() { ret void }
define linkonce_odr void @kept() { ret void }
define internal spir_kernel void @local() { ret void }
define linkonce_odr void @helper() { ret void }
