find_package(benchmark REQUIRED)
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
# With libjpeg, it writes test files that owe nothing to the library that reads them.
firstsweep_find(opencv_imgcodecs opencv2/imgcodecs.hpp)

# Tests spend their time in the libraries, so optimising them would only slow the build.
add_compile_options(-O0)

firstsweep_sources(sources ${CMAKE_CURRENT_SOURCE_DIR}/support)
add_library(test_support STATIC ${sources})
set_source_files_properties(support/test_main.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(test_support PUBLIC firstsweep_workflow GTest::gmock rapidcheck hwy::hwy)
target_compile_definitions(test_support PRIVATE
  FIRSTSWEEP_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" FIRSTSWEEP_PROGRAM="$<TARGET_FILE:firstsweep>")

# One program holds the tests of all modules, since most of the build time is GoogleMock's headers.
firstsweep_sources(sources ${CMAKE_CURRENT_SOURCE_DIR} bench rig support threads)
add_executable(modules_test ${sources})
target_link_libraries(modules_test PRIVATE
  test_support firstsweep_external::opencv_imgcodecs JPEG::JPEG)
add_dependencies(modules_test firstsweep)
add_test(NAME modules COMMAND modules_test)

add_executable(threads_test threads/threads_test.cc)
target_link_libraries(threads_test PRIVATE
  firstsweep_model firstsweep_analysis firstsweep_presenter GTest::gtest_main)
add_test(NAME threads COMMAND threads_test)

add_subdirectory(rig)

# Built here for the compiler's warnings and clang-tidy; package_test.sh builds it as users do.
add_executable(c2_example ${PROJECT_SOURCE_DIR}/examples/c2/c2.cc)
target_link_libraries(c2_example PRIVATE firstsweep_hmax)

add_executable(layers_bench bench/layers_bench.cc)
target_link_libraries(layers_bench PRIVATE firstsweep_hmax benchmark::benchmark)
add_executable(timing_bench bench/timing_bench.cc)
target_link_libraries(timing_bench PRIVATE rig)
