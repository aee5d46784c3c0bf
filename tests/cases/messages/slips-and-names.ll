; RUN: echo 'define void @extra() { ret void }' > %t.ll
; RUN: llpost link %s --library %t.ll 2>&1 > /dev/null | grep -e '--lib FILE'
; RUN: llpost link --library %s %t.ll --passes=dce 2>&1 > /dev/null | not grep .
; RUN: not llpost link %s --library=%t.ll 2>&1 | grep -e '--lib FILE'
; RUN: not llpost %s --lib %t.ll 2>&1 | grep 'llpost link'
; RUN: not llpost -v %s %t.ll 2>&1 | grep 'llpost link'
; Names are taken whole, without parameters, as globs, and shortened.
; RUN: llpost --entry 'ns::fill<int>(int*)' --keep 'ns::helper' %s | FileCheck %s --implicit-check-not=define
; RUN: llpost --entry 'ns::fill<…>(…)' --keep 'ns::help*(float)' %s | FileCheck %s --implicit-check-not=define
; RUN: llpost link %s --entry ns::fill --keep 'ns::helper(float)' --passes=dce | FileCheck %s --implicit-check-not=define
; RUN: llpost why 'ns::fill<…>(…)' --entry Square %s | grep 'is dead'
; RUN: not llpost --entry 'ns::helper(float)' %s 2>&1 | grep -e '--entry .* is not a kernel; use --keep'
; CHECK: define ptx_kernel void @_ZN2ns4fillIiEEvPT_(
; CHECK: define void @_ZN2ns6helperEf(
; The parts of a bundle are several modules, so one must be chosen.
; RUN: clang-offload-bundler-22 --type=ll --targets=host-x86_64-unknown-linux-gnu,hip-amdgcn-amd-amdhsa--gfx900 --input=%t.ll --input=%s --output=%t.bundle
; RUN: not llpost %t.bundle 2>&1 | grep -e '--target TEXT'
; RUN: llpost %t.bundle --target gfx900 | grep ptx_kernel

define ptx_kernel void @_ZN2ns4fillIiEEvPT_(ptr %out) { ret void }
define ptx_kernel void @_ZTS6Square() { ret void }
define void @_ZN2ns6helperEf(float %x) { ret void }
