firstsweep_find(nlopt_cxx nlopt.h)

firstsweep_module(statistics USES study PRIVATE firstsweep_external::nlopt_cxx)
