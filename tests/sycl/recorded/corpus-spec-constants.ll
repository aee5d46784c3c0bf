; Specialization constants as the 2025 compiler reads them.
; INPUT: corpus/sycl-spec-constants.22.ll
; FLAGS: -O2 -device-globals -spec-const=native -split=auto -emit-only-kernels-as-entry-points -emit-param-info -emit-exported-symbols -emit-imported-symbols -split-esimd -lower-esimd
; FLAGS: -spec-const=emulation -emit-only-kernels-as-entry-points
