find_package(CLI11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(console REQUIRED IMPORTED_TARGET imgui sdl2)

firstsweep_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
add_executable(firstsweep ${sources})
set_target_properties(firstsweep PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(firstsweep PRIVATE
  firstsweep_workflow firstsweep_presenter CLI11::CLI11 PkgConfig::console)
