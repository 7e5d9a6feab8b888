# The program, and the libraries that another project needs to compute C2.
install(TARGETS firstsweep)
install(TARGETS firstsweep_study firstsweep_stimuli firstsweep_hmax EXPORT firstsweep)
foreach(folder study stimuli model/hmax)
  install(DIRECTORY ${folder}/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/firstsweep/${folder}
          FILES_MATCHING PATTERN *.h)
endforeach()

include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/firstsweep)
write_basic_package_version_file(firstsweepConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT firstsweep NAMESPACE firstsweep:: FILE Targets.cmake DESTINATION ${package_folder})
install(FILES cmake/Dependencies.cmake cmake/firstsweepConfig.cmake
              ${PROJECT_BINARY_DIR}/firstsweepConfigVersion.cmake
        DESTINATION ${package_folder})

install(DIRECTORY protocols cluster DESTINATION ${CMAKE_INSTALL_DATADIR}/firstsweep)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md CHANGELOG.md CITATION.cff LICENSE TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The firstsweep contributors")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded or started at run time, and so shows in no list of libraries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "gnuplot-nox | gnuplot-qt | gnuplot-x11, fonts-dejavu-core, libgl1, libegl1, libgl1-mesa-dri")
# For find_package(firstsweep).
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libcsv-dev, libfmt-dev, libgraphicsmagick++1-dev, libhwy-dev, \
libicu-dev, libjpeg-dev, libopencv-imgproc-dev, libpng-dev, libssl-dev, libtbb-dev, libtomlplusplus-dev")
include(CPack)
