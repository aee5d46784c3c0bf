; The flags of the 2022 driver, on what its compiler made.
; INPUT: corpus/sycl-units.15.ll
; FLAGS: -split=auto -emit-param-info -emit-exported-symbols -split-esimd -lower-esimd -O2 -spec-const=rt
