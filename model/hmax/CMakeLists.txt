find_package(xtensor REQUIRED)

firstsweep_module(hmax USES study stimuli PRIVATE hwy::hwy $<BUILD_INTERFACE:xtensor>)

# The kernels keep vectors in structs, which ARM's vectors of unknown length do not allow.
set(left_out "HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128")
set(kernel_options -O2 -fno-signed-zeros)
if(FIRSTSWEEP_SANITIZE)
  target_compile_options(firstsweep_hmax PRIVATE -O1)
  # Every check on every unrolled load, for every instruction set, takes minutes to compile.
  string(APPEND left_out "|HWY_AVX3|HWY_SSE4|HWY_SSSE3")
  set(kernel_options -O1 -fno-sanitize=null,alignment,pointer-overflow,object-size
                     -fno-sanitize-address-use-after-scope)
endif()
# Highway includes a kernel's file once for each instruction set, so each must stand alone.
set_source_files_properties(s1_kernel.cc s2_kernel.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "${kernel_options}"
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(${left_out})")
