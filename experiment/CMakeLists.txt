firstsweep_module(experiment WITHOUT presenter USES study stimuli statistics)
