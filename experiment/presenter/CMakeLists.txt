firstsweep_module(presenter USES experiment)
