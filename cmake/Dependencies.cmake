# The libraries behind firstsweep::hmax and the modules below it. Installed with the package, so
# that other projects find them in the same way. Other modules find their own.
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(JPEG REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PNG REQUIRED)
find_package(TBB REQUIRED)
find_package(tomlplusplus REQUIRED)

# Declares firstsweep_external::LIBRARY, for Debian packages that ship no CMake files.
function(firstsweep_find library header)
  if(TARGET firstsweep_external::${library})
    return()
  endif()
  find_path(${library}_INCLUDE_DIR ${header} PATH_SUFFIXES GraphicsMagick opencv4 REQUIRED)
  find_library(${library}_LIBRARY ${library} REQUIRED)
  add_library(firstsweep_external::${library} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(firstsweep_external::${library} PROPERTIES
    IMPORTED_LOCATION ${${library}_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${${library}_INCLUDE_DIR})
endfunction()

firstsweep_find(csv csv.h)

firstsweep_find(GraphicsMagick magick/symbols.h)
firstsweep_find(GraphicsMagick++ Magick++.h)

firstsweep_find(opencv_core opencv2/core.hpp)
firstsweep_find(opencv_imgproc opencv2/imgproc.hpp)
