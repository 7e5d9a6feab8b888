#include "tests/rig/rig.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <chrono>
#include <thread>

#include "study/files.h"
#include "study/text.h"

namespace firstsweep {
namespace {

constexpr int kNobody = 65534;

// At real-time priority, where that is allowed.
std::vector<std::string> Prioritised(int priority, std::vector<std::string> command) {
  static const bool kAllowed = RunProcess({"chrt", "-f", "1", "true"}).status == 0;
  if (kAllowed) command.insert(command.begin(), {"chrt", "-f", std::to_string(priority)});
  return command;
}

void AwaitServer(Process& server, const std::function<bool()>& ready) {
  for (const double until_s = RigClock() + 30; !ready(); SleepFor(0.02)) {
    if (server.Poll() || RigClock() > until_s) {
      throw std::runtime_error("a display server did not start: " + server.Errors());
    }
  }
}

}  // namespace

double RigClock() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void SleepFor(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

Rig::Rig(RigKind kind, int refresh_hz, double wayland_scale)
    : kind_(kind), refresh_hz_(refresh_hz) {
  xvfb_.emplace(Prioritised(
      50, {"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-screen", "0",
           "1024x768x24", "-fakescreenfps", std::to_string(refresh_hz), "-fbdir", folder_.Path()}));
  AwaitServer(*xvfb_, [&] { return xvfb_->Output().ends_with('\n'); });
  display_ = ":" + Trim(xvfb_->Output());
  keyboard_.emplace(display_);

  // An XWD file: a big-endian header with its size first, 12 bytes for each colour, then the
  // pixels.
  const std::filesystem::path file = folder_ / "Xvfb_screen0";
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  mapping_ = {static_cast<unsigned char*>(
                  mmap(nullptr, file_size(file), PROT_READ, MAP_SHARED, descriptor, 0)),
              file_size(file)};
  close(descriptor);
  const auto* header = reinterpret_cast<const std::uint32_t*>(mapping_.data());
  screen_ = cv::Mat(768, 1024, CV_8UC4, &mapping_[ntohl(header[0]) + 12 * ntohl(header[19])]);

  environment_ = {"env",
                  "-u",
                  "WAYLAND_DISPLAY",
                  "-u",
                  "SDL_VIDEODRIVER",
                  "DISPLAY=" + display_,
                  "LP_NUM_THREADS=0"};
  if (kind == RigKind::kX11 || kind == RigKind::kEstimate) {
    environment_.emplace_back("LD_LIBRARY_PATH=" FIRSTSWEEP_PACED_GL);
  }
  if (kind == RigKind::kEstimate) environment_.emplace_back("PACED_GL_WITHOUT_OML=1");
  if (kind == RigKind::kWayland) StartSway(wayland_scale);
}

Rig::~Rig() { munmap(mapping_.data(), mapping_.size()); }

void Rig::StartSway(double scale) {
  const std::filesystem::path runtime = folder_ / "runtime";
  WriteFile(runtime / "config",
            fmt::format("xwayland disable\noutput X11-1 mode --custom 1024x768 scale {}\n", scale));
  std::vector<std::string> command = {"env",
                                      "-u",
                                      "WAYLAND_DISPLAY",
                                      "DISPLAY=" + display_,
                                      "XDG_RUNTIME_DIR=" + runtime.string(),
                                      "SWAYSOCK=" + (runtime / "control").string(),
                                      "WLR_BACKENDS=x11",
                                      "WLR_RENDERER=pixman",
                                      "sway",
                                      "-c",
                                      runtime / "config"};
  // sway refuses to run as root.
  if (geteuid() == 0 && chown(runtime.c_str(), kNobody, kNobody) == 0) {
    permissions(folder_.Path(), std::filesystem::perms::others_exec,
                std::filesystem::perm_options::add);
    command.insert(command.begin(), {"setpriv", fmt::format("--reuid={}", kNobody),
                                     fmt::format("--regid={}", kNobody), "--clear-groups"});
  }
  sway_.emplace(Prioritised(45, command));
  AwaitServer(*sway_, [&] { return exists(runtime / "wayland-1"); });
  SleepFor(0.5);
  environment_.insert(environment_.end(),
                      {"XDG_RUNTIME_DIR=" + runtime.string(), "WAYLAND_DISPLAY=wayland-1"});
}

void Rig::ReplugKeyboard() const {
  for (const char* attached : {"false", "true"}) {
    const ProcessResult result = RunProcess(
        {"swaymsg", "-s", folder_ / "runtime/control", "seat", "seat0", "fallback", attached});
    if (result.status != 0) throw std::runtime_error("swaymsg: " + result.out + result.err);
  }
}

std::unique_ptr<Process> Rig::Start(const std::vector<std::string>& arguments) const {
  std::vector<std::string> command = environment_;
  command.push_back(ProgramPath());
  command.insert(command.end(), arguments.begin(), arguments.end());
  return std::make_unique<Process>(command);
}

ProcessResult Rig::Run(const std::vector<std::string>& arguments) const {
  const std::unique_ptr<Process> program = Start(arguments);
  return {program->Wait(), program->Output(), program->Errors()};
}

}  // namespace firstsweep
