firstsweep_module(hmax USES study stimuli PRIVATE hwy::hwy firstsweep_external::matio)
# Highway includes a kernel's file once for each instruction set, so each must stand alone.
set_target_properties(firstsweep_hmax PROPERTIES UNITY_BUILD OFF)
