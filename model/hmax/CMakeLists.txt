find_package(xtensor REQUIRED)

firstsweep_module(hmax USES study stimuli PRIVATE hwy::hwy $<BUILD_INTERFACE:xtensor>)
# Highway includes a kernel's file once for each instruction set, so each must stand alone. The
# kernels keep vectors in structs, which ARM's vectors of unknown length do not allow.
set_source_files_properties(s1_kernel.cc s2_kernel.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS "-O2;-fno-signed-zeros"
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
