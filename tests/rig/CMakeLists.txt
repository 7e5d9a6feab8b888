find_package(PkgConfig REQUIRED)
pkg_check_modules(paced REQUIRED IMPORTED_TARGET glx x11 xcb xcb-present)
pkg_check_modules(robot REQUIRED IMPORTED_TARGET x11 xtst)

add_library(paced_gl SHARED paced_gl.cc)
set_target_properties(paced_gl PROPERTIES OUTPUT_NAME GL SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY paced)
target_link_libraries(paced_gl PRIVATE PkgConfig::paced ${CMAKE_DL_LIBS})
# What it does not define must be found through it, in the real GLX.
target_link_options(paced_gl PRIVATE LINKER:--no-as-needed)

add_library(rig STATIC rig.cc watcher.cc keyboard.cc agreement.cc)
set_source_files_properties(keyboard.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(rig PUBLIC test_support firstsweep_workflow PRIVATE PkgConfig::robot)
target_compile_definitions(rig PRIVATE FIRSTSWEEP_PACED_GL="$<TARGET_FILE_DIR:paced_gl>")
add_dependencies(rig paced_gl firstsweep)

add_executable(rig_test sessions_test.cc refusals_test.cc)
target_link_libraries(rig_test PRIVATE rig)
add_test(NAME rig COMMAND rig_test)
set_tests_properties(rig PROPERTIES RUN_SERIAL ON)
