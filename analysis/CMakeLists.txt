firstsweep_module(analysis WITHOUT statistics USES study statistics)
firstsweep_embed(firstsweep_analysis page ${CMAKE_CURRENT_SOURCE_DIR}/report page.html)
