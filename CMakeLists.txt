cmake_minimum_required(VERSION 3.25)
project(firstsweep VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Masked rapid categorization with people and HMAX models")

option(FIRSTSWEEP_TESTS "Build the tests and benchmarks" OFF)
option(FIRSTSWEEP_WERROR "Treat compiler warnings as errors" OFF)
# Most of the compile time goes into library headers, which a module then parses only once.
option(CMAKE_UNITY_BUILD "Compile each module as one file" ON)
set(FIRSTSWEEP_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# -O3 slows the build and helps only the kernels, which ask for it themselves.
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Designated initializers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# GCC 12 mistakes each read of an engaged std::optional for one of an empty one (its bug 80635).
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
# __FILE__ must not carry the builder's folders into the program.
add_compile_options(-ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_link_options(LINKER:--as-needed)
if(FIRSTSWEEP_WERROR)
  add_compile_options(-Werror)
endif()
if(FIRSTSWEEP_SANITIZE)
  add_compile_options(-fsanitize=${FIRSTSWEEP_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${FIRSTSWEEP_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Modules.cmake)

add_subdirectory(study)
add_subdirectory(analysis/statistics)
add_subdirectory(analysis)
add_subdirectory(stimuli)
add_subdirectory(model/hmax)
add_subdirectory(model)
add_subdirectory(experiment)
add_subdirectory(experiment/presenter)
add_subdirectory(workflow)
add_subdirectory(app)

include(cmake/Install.cmake)

if(FIRSTSWEEP_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
