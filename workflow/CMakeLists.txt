firstsweep_find(matio matio.h)

firstsweep_module(workflow USES study statistics analysis stimuli model experiment
                  PRIVATE firstsweep_external::matio ICU::uc)
firstsweep_embed(firstsweep_workflow protocols ${PROJECT_SOURCE_DIR}/protocols *.toml)
