#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "experiment/apparatus.h"

struct SDL_Window;

namespace firstsweep {

// SDL's video system, for as long as any of these lives. No display is an InputError.
class Video {
 public:
  Video();
  ~Video();
  Video(const Video&) = delete;
  Video& operator=(const Video&) = delete;

  // Their names, sizes and rates.
  [[nodiscard]] static std::vector<ScreenInfo> Screens();
};

// A window with a current OpenGL context of 8 bits a colour. Places are device pixels from the top
// left.
class GlWindow {
 public:
  // An empty `size` fills the screen.
  GlWindow(const std::string& title, int screen, cv::Size size);

  [[nodiscard]] SDL_Window* Handle() const { return window_.get(); }
  [[nodiscard]] void* Context() const { return context_.get(); }
  [[nodiscard]] cv::Size SizePx() const;
  // Of the whole screen that it is on.
  [[nodiscard]] int ScreenWidthPx() const;

  // An 8-bit picture, grey or BGR, into the texture of that number, which is above 0.
  static void Upload(unsigned texture, const cv::Mat& picture);
  // Starts a frame.
  void Clear(int grey) const;
  void Fill(cv::Rect area, int grey) const;
  // `area` has the texture's own size, so that pixels go one to one.
  static void Draw(unsigned texture, cv::Rect area);

 private:
  Video video_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
  std::unique_ptr<void, void (*)(void*)> context_;
};

}  // namespace firstsweep
