#include "experiment/presenter/serial_ports.h"

#include <fmt/format.h>
#include <linux/serial.h>
#include <sys/ioctl.h>

// Boost 1.74's Asio uses std::exchange without including it.
// clang-format off
#include <utility>
#include <boost/asio/io_context.hpp>
#include <boost/asio/serial_port.hpp>
// clang-format on

namespace firstsweep {
namespace {

// Does nothing for an empty `device`.
void OpenPort(boost::asio::serial_port& port, const std::string& device, int baud) {
  using Port = boost::asio::serial_port;
  if (device.empty()) return;
  try {
    port.open(device);
    port.set_option(Port::baud_rate(baud));
    // Asio makes the line raw, but leaves these as the last program set them. A handshake that
    // nothing answers would hold every trigger back, with no error.
    port.set_option(Port::flow_control(Port::flow_control::none));
    port.set_option(Port::stop_bits(Port::stop_bits::one));
  } catch (const boost::system::system_error& failure) {
    throw InputError(
        fmt::format("{}: cannot be opened at {} baud: {}. Plug the device in, join the group "
                    "dialout, or mend [serial] in the protocol.",
                    device, baud, failure.code().message()));
  }
}

// An FTDI adapter otherwise keeps a byte for up to 16 ms. Not every driver has the setting.
void AskForLowLatency(int descriptor) {
  serial_struct settings{};
  if (ioctl(descriptor, TIOCGSERIAL, &settings) != 0) return;
  settings.flags |= ASYNC_LOW_LATENCY;
  ioctl(descriptor, TIOCSSERIAL, &settings);
}

}  // namespace

struct SerialPorts::Ports {
  boost::asio::io_context context;
  boost::asio::serial_port trigger{context};
  boost::asio::serial_port box{context};
  std::atomic<bool> failed = false;
  std::jthread listener;
};

SerialPorts::SerialPorts(const SessionOptions& options, InputQueue& input)
    : ports_(std::make_unique<Ports>()) {
  OpenPort(ports_->trigger, options.serial.trigger_port, options.serial.baud);
  OpenPort(ports_->box, options.serial.response_port, options.serial.baud);
  if (!ports_->box.is_open()) return;
  AskForLowLatency(ports_->box.native_handle());
  ports_->listener =
      WatchForInput(ports_->box.native_handle(), [&, ports = ports_.get()](double time_s) {
        std::uint8_t byte = 0;
        boost::system::error_code error;
        ports->box.read_some(boost::asio::buffer(&byte, 1), error);
        for (std::size_t key = 0; !error && key < options.task.keys.size(); ++key) {
          if (byte == options.serial.response_bytes[key]) {
            input.Push({InputEvent::Kind::kPress, options.task.keys[key], time_s});
          }
        }
        if (error) ports->failed = true;
        return !error;
      });
}

SerialPorts::~SerialPorts() = default;

void SerialPorts::Send(std::uint8_t code) {
  boost::system::error_code error;
  if (code != 0 && ports_->trigger.is_open()) {
    ports_->trigger.write_some(boost::asio::buffer(&code, 1), error);
  }
  if (error || ports_->failed) {
    throw std::runtime_error(
        "a serial device has stopped answering. Plug it in again, and go on with --resume.");
  }
}

}  // namespace firstsweep
