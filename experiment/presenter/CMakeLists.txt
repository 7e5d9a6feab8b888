find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(display REQUIRED IMPORTED_TARGET sdl2 stb wayland-client x11 xcb xcb-present xi)
pkg_get_variable(protocols wayland-protocols pkgdatadir)
find_program(WAYLAND_SCANNER wayland-scanner REQUIRED)
find_file(FIRSTSWEEP_FONT DejaVuSans.ttf PATHS /usr/share/fonts PATH_SUFFIXES truetype/dejavu dejavu
          REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/presentation-time)
set(protocol ${protocols}/stable/presentation-time/presentation-time.xml)
execute_process(COMMAND ${WAYLAND_SCANNER} client-header ${protocol} ${generated}.h.new
                COMMAND ${WAYLAND_SCANNER} private-code ${protocol} ${generated}.c.new
                COMMAND_ERROR_IS_FATAL ANY)
file(COPY_FILE ${generated}.h.new ${generated}.h ONLY_IF_DIFFERENT)
file(COPY_FILE ${generated}.c.new ${generated}.c ONLY_IF_DIFFERENT)

firstsweep_module(presenter USES experiment PRIVATE PkgConfig::display ICU::uc Threads::Threads)
target_sources(firstsweep_presenter PRIVATE ${generated}.c)
target_include_directories(firstsweep_presenter SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(firstsweep_presenter PRIVATE FIRSTSWEEP_FONT="${FIRSTSWEEP_FONT}")
# Xlib defines everyday words as macros.
set_source_files_properties(kms_platform.cc wayland_platform.cc x11_keyboard.cc x11_platform.cc
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
