# The VFX Reference Platform 2026. tools/libraries.sh asks for the same.
cxx_compiler: [gxx]
cxx_compiler_version: ["14"]
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
