firstsweep_module(workflow USES study statistics analysis stimuli model experiment)
firstsweep_embed(firstsweep_workflow protocols ${PROJECT_SOURCE_DIR}/protocols *.toml)
