# Sets OUT to the .cc files below FOLDER, less those below the subfolders named after it.
function(firstsweep_sources out folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.cc)
  foreach(subfolder IN LISTS ARGN)
    list(FILTER sources EXCLUDE REGEX "^${subfolder}/")
  endforeach()
  list(TRANSFORM sources PREPEND ${folder}/)
  set(${out} ${sources} PARENT_SCOPE)
endfunction()

# Makes the current folder the library firstsweep_NAME.
#   WITHOUT  subfolders that are modules of their own
#   USES     the modules that it may include
#   PUBLIC, PRIVATE  other libraries
function(firstsweep_module name)
  cmake_parse_arguments(PARSE_ARGV 1 module "" "" "WITHOUT;USES;PUBLIC;PRIVATE")
  firstsweep_sources(sources ${CMAKE_CURRENT_SOURCE_DIR} ${module_WITHOUT})
  list(TRANSFORM module_USES PREPEND firstsweep_)
  add_library(firstsweep_${name} STATIC ${sources})
  set_target_properties(firstsweep_${name} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(firstsweep_${name} PUBLIC cxx_std_20)
  target_include_directories(firstsweep_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/firstsweep>)
  target_link_libraries(firstsweep_${name}
    PUBLIC ${module_USES} ${module_PUBLIC} PRIVATE ${module_PRIVATE})
endfunction()

# Builds text files into TARGET. `#include "embedded/NAME.inc"` then gives, for each file,
# `{"path relative to FOLDER", "contents"},` to initialise an array of pairs with.
function(firstsweep_embed target name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/ OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${folder} ${patterns})
  set(entries "")
  foreach(file IN LISTS files)
    file(READ ${folder}/${file} contents)
    string(APPEND entries "{\"${file}\", R\"embedded(${contents})embedded\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${file})
  endforeach()
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
  file(CONFIGURE OUTPUT ${generated}/embedded/${name}.inc CONTENT "@entries@" @ONLY)
  target_include_directories(${target} SYSTEM PRIVATE ${generated})
endfunction()
