; Bitcode has no way to say these rows.
!a = !{!"s", !DIArgList()}
