; The flags of the 2025 driver, on what its compiler made.
; INPUT: corpus/sycl-units.22.ll
; FLAGS: -O2 -device-globals -spec-const=native -split=auto -emit-only-kernels-as-entry-points -emit-param-info -emit-exported-symbols -emit-imported-symbols -split-esimd -lower-esimd
