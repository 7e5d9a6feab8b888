#include "experiment/presenter/presenter.h"

#include <cmath>
#include <opencv2/core.hpp>

#include "experiment/presenter/font.h"
#include "experiment/presenter/gl.h"
#include "experiment/presenter/platform.h"
#include "experiment/presenter/real_time.h"
#include "experiment/presenter/serial_ports.h"
#include "experiment/presenter/window.h"
#include "experiment/screen_layout.h"
#include "stimuli/geometry.h"

namespace firstsweep {
namespace {

enum Texture : unsigned { kImageTexture = 1, kMaskTexture, kTextTexture };

constexpr double kTimerPeriodS = 0.01;
// How long the window's own events may wait while we wait for a key.
constexpr double kPumpPeriodS = 0.002;

std::unique_ptr<Platform> MakePlatform(SDL_Window* window, InputQueue& input) {
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  if (driver == "x11") return MakeX11Platform(window, input);
  if (driver == "wayland") return MakeWaylandPlatform(window, input);
  if (driver == "KMSDRM") return MakeKmsPlatform(window);
  return std::make_unique<Platform>(window);
}

class Presenter final : public Apparatus {
 public:
  explicit Presenter(PresenterOptions options)
      : options_(std::move(options)),
        serial_(options_.session, input_),
        window_("firstsweep", options_.screen, options_.pilot ? cv::Size(1024, 768) : cv::Size()),
        platform_(MakePlatform(window_.Handle(), input_)) {
    // Or an input method would see the keys first.
    SDL_StopTextInput();
    if (!options_.pilot) SDL_ShowCursor(SDL_DISABLE);
  }

  // The console goes on after its screen check, and shares these settings.
  ~Presenter() override {
    SDL_ShowCursor(SDL_ENABLE);
    SDL_StartTextInput();
  }

  void PaceByTimer() { timer_paced_ = true; }

  [[nodiscard]] ScreenInfo Screen() const override {
    ScreenInfo screen = Video::Screens().at(options_.screen);
    screen.width_px = window_.SizePx().width;
    screen.height_px = window_.SizePx().height;
    screen.stimulus_px = Layout().stimulus.size();
    screen.facts["driver"] = SDL_GetCurrentVideoDriver();
    screen.facts["renderer"] =
        reinterpret_cast<const char*>(FIRSTSWEEP_GL(glGetString)(GL_RENDERER));
    priority_.Describe(screen);
    platform_->Describe(screen);
    if (timer_paced_) {
      screen.onset_source = "timer";
      screen.unfit.clear();
    }
    return screen;
  }

  [[nodiscard]] double Now() const override { return MonotonicNow(); }

  // Each is drawn once, unseen, so that the driver has nothing left to prepare during the trial.
  void Load(const cv::Mat& image, const cv::Mat& mask) override {
    layout_ = Layout();
    for (const auto& [texture, picture] :
         {std::pair(kImageTexture, image), std::pair(kMaskTexture, mask)}) {
      if (picture.empty()) continue;
      Upload(texture, Rescale(picture, layout_.stimulus.size()));
      GlWindow::Draw(texture, layout_.stimulus);
    }
    FIRSTSWEEP_GL(glFinish)();
  }

  void Show(Phase phase, std::uint8_t trigger, Flip& flip) override {
    text_area_ = {};
    Draw(phase);
    if (trigger != 0) triggers_[phase] = {&flip, trigger};
    Swap(flip);
    SendDueTriggers();
  }

  void Settle() override {
    platform_->Settle();
    SendDueTriggers();
    triggers_ = {};
  }

  void ShowText(std::string_view text) override {
    layout_ = Layout();
    const cv::Size size = window_.SizePx();
    const int background = options_.session.display.background;
    cv::Mat picture;
    font_.Render(text, layout_.text_px, size * 9 / 10)
        .convertTo(picture, CV_8U, (Ink() - background) / 255.0, background);
    Upload(kTextTexture, picture);
    text_area_ = {cv::Point(size - picture.size()) / 2, picture.size()};
    Redraw();
  }

  [[nodiscard]] std::optional<InputEvent> NextEvent(double until_s) override {
    while (true) {
      Pump();
      const bool last = MonotonicNow() >= until_s;
      const auto event = input_.Pop(std::min(until_s, MonotonicNow() + kPumpPeriodS));
      if (event || last) return event;
    }
  }

  [[nodiscard]] std::string KeyLabel(std::string_view key) const override {
    const std::string label =
        SDL_GetKeyName(SDL_GetKeyFromScancode(SDL_GetScancodeFromName(std::string(key).c_str())));
    return label.empty() ? std::string(key) : label;
  }

  void SendTrigger(std::uint8_t code) override { serial_.Send(code); }

 private:
  [[nodiscard]] ScreenLayout Layout() const {
    return LayOutScreen(options_.session, options_.stimulus, window_.SizePx(),
                        window_.ScreenWidthPx());
  }

  [[nodiscard]] int Ink() const { return options_.session.display.background < 96 ? 255 : 0; }

  void Upload(Texture texture, const cv::Mat& grey) const {
    cv::Mat corrected;
    cv::LUT(grey, options_.gamma, corrected);
    GlWindow::Upload(texture, corrected);
  }

  void Draw(Phase phase) const {
    window_.Clear(options_.gamma[options_.session.display.background]);
    if (phase == Phase::kImage) GlWindow::Draw(kImageTexture, layout_.stimulus);
    if (phase == Phase::kMask) GlWindow::Draw(kMaskTexture, layout_.stimulus);
    if (!text_area_.empty()) GlWindow::Draw(kTextTexture, text_area_);
    if (phase == Phase::kFixation) {
      const cv::Point centre = cv::Point(window_.SizePx()) / 2;
      const cv::Point arm(std::max(1, layout_.fixation_px / 2),
                          std::max(1, layout_.fixation_px / 16));
      for (const cv::Point reach : {arm, cv::Point(arm.y, arm.x)}) {
        window_.Fill({centre - reach, centre + reach}, Ink());
      }
    }
    if (!layout_.photodiode.empty()) {
      window_.Fill(layout_.photodiode, options_.session.photodiode.greys[phase]);
    }
  }

  void Swap(Flip& flip) {
    if (!timer_paced_) return platform_->Swap(flip);
    const double due_s = (std::floor(MonotonicNow() / kTimerPeriodS) + 1) * kTimerPeriodS;
    std::this_thread::sleep_for(std::chrono::duration<double>(due_s - MonotonicNow()));
    flip.onset_s = MonotonicNow();
    SDL_GL_SwapWindow(window_.Handle());
  }

  void Redraw() {
    Flip flip;
    Draw(Phase::kResponse);
    Swap(flip);
    platform_->Settle();
  }

  // Also when there is none to send, to learn of a response box that has failed.
  void SendDueTriggers() {
    for (auto& [flip, code] : triggers_.values) {
      serial_.Send(flip != nullptr && flip->onset_s ? std::exchange(code, 0) : 0);
    }
  }

  void Pump() {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
      const int change = event.type == SDL_WINDOWEVENT ? event.window.event : 0;
      if (event.type == SDL_QUIT || change == SDL_WINDOWEVENT_CLOSE) {
        input_.Push({InputEvent::Kind::kClose});
      }
      if (change == SDL_WINDOWEVENT_FOCUS_LOST) input_.SetFocus(false);
      if (change == SDL_WINDOWEVENT_EXPOSED && !text_area_.empty()) Redraw();
      if (platform_->StampsKeys() || (event.type != SDL_KEYDOWN && event.type != SDL_KEYUP)) {
        continue;
      }
      const auto key = std::ranges::find(KeyCodes(), SDL_GetScancodeName(event.key.keysym.scancode),
                                         &KeyCode::name);
      if (key != KeyCodes().end()) {
        input_.KeyChanged(key->code, event.type == SDL_KEYDOWN, MonotonicNow());
      }
    }
    input_.SetFocus(platform_->HasFocus());
  }

  PresenterOptions options_;
  Font font_;
  InputQueue input_;
  SerialPorts serial_;
  GlWindow window_;
  std::unique_ptr<Platform> platform_;
  RealTimePriority priority_;
  ScreenLayout layout_;
  cv::Rect text_area_;
  // Each waits for its frame's onset.
  ByPhase<std::pair<const Flip*, std::uint8_t>> triggers_;
  bool timer_paced_ = false;
};

}  // namespace

CheckedPresenter OpenPresenter(const PresenterOptions& options) {
  Font().RequireGlyphs(options.session.text);
  auto presenter = std::make_unique<Presenter>(options);
  DisplayCheck check = CheckDisplay(*presenter);
  if (options.pilot && !check.Paced()) {
    presenter->PaceByTimer();
    check = {.screen = presenter->Screen(), .refresh_hz = 1 / kTimerPeriodS};
  }
  return {std::move(presenter), std::move(check)};
}

}  // namespace firstsweep
