#pragma once

#include <SDL.h>
#include <SDL_opengl.h>

// An OpenGL function of whichever library SDL loaded, looked up once. Nothing links to OpenGL, so
// commands without a window run where there is none. The address holds for every context, but on
// EGL only until the last window closes, when SDL unloads the library.
#define FIRSTSWEEP_GL(name)                                                \
  [] {                                                                     \
    static const auto kFunction =                                          \
        reinterpret_cast<decltype(&(name))>(SDL_GL_GetProcAddress(#name)); \
    return kFunction;                                                      \
  }()
