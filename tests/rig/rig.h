#pragma once

#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "study/process.h"
#include "tests/rig/keyboard.h"
#include "tests/support/test_support.h"

namespace firstsweep {

enum class RigKind {
  kUnpaced,   // Plain Xvfb.
  kX11,       // Rig A: Xvfb with paced_gl.
  kEstimate,  // The same without OML_sync_control.
  kWayland,   // Rig B: sway inside Xvfb.
};

// A virtual screen of 1024 x 768, whose frame buffer can be read.
class Rig {
 public:
  explicit Rig(RigKind kind, int refresh_hz = 100, double wayland_scale = 1);
  ~Rig();
  Rig(const Rig&) = delete;
  Rig& operator=(const Rig&) = delete;

  // firstsweep, on this screen.
  [[nodiscard]] std::unique_ptr<Process> Start(const std::vector<std::string>& arguments) const;
  [[nodiscard]] ProcessResult Run(const std::vector<std::string>& arguments) const;
  // Takes the keyboard from sway's seat, and gives it back.
  void ReplugKeyboard() const;

  // BGRA, and live.
  [[nodiscard]] const cv::Mat& Screen() const { return screen_; }
  [[nodiscard]] const std::string& DisplayName() const { return display_; }
  [[nodiscard]] Keyboard& Keys() { return *keyboard_; }
  [[nodiscard]] RigKind Kind() const { return kind_; }
  [[nodiscard]] double PeriodS() const { return 1.0 / refresh_hz_; }

 private:
  void StartSway(double scale);

  RigKind kind_;
  int refresh_hz_;
  TempFolder folder_{"/dev/shm"};
  std::optional<Process> xvfb_;
  std::optional<Process> sway_;
  std::optional<Keyboard> keyboard_;
  std::string display_;
  std::vector<std::string> environment_;
  std::span<unsigned char> mapping_;
  cv::Mat screen_;
};

[[nodiscard]] double RigClock();
void SleepFor(double seconds);

}  // namespace firstsweep
