firstsweep_module(analysis WITHOUT statistics USES study statistics)
