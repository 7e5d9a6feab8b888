#include "experiment/presenter/serial_ports.h"

#include <fmt/format.h>

// Boost 1.74's Asio uses std::exchange without including it.
// clang-format off
#include <utility>
#include <boost/asio/io_context.hpp>
#include <boost/asio/serial_port.hpp>
// clang-format on

namespace firstsweep {

struct SerialPorts::Ports {
  boost::asio::io_context context;
  boost::asio::serial_port trigger{context};
  boost::asio::serial_port box{context};
  std::atomic<bool> failed = false;
  std::jthread listener;
};

SerialPorts::SerialPorts(const SessionOptions& options, InputQueue& input)
    : ports_(std::make_unique<Ports>()) {
  const SerialOptions& serial = options.serial;
  const auto open = [&](boost::asio::serial_port& port, const std::string& device) {
    boost::system::error_code error;
    if (!device.empty()) port.open(device, error);
    if (port.is_open()) port.set_option(boost::asio::serial_port::baud_rate(serial.baud), error);
    if (!error) return;
    throw InputError(fmt::format(
        "{}: cannot be opened at {} baud: {}. Plug the device in, join the group dialout, or mend "
        "[serial] in the protocol.",
        device, serial.baud, error.message()));
  };
  open(ports_->trigger, serial.trigger_port);
  open(ports_->box, serial.response_port);
  if (!ports_->box.is_open()) return;
  ports_->listener =
      WatchForInput(ports_->box.native_handle(), [&, ports = ports_.get()](double time_s) {
        std::uint8_t byte = 0;
        boost::system::error_code error;
        ports->box.read_some(boost::asio::buffer(&byte, 1), error);
        for (std::size_t key = 0; !error && key < options.task.keys.size(); ++key) {
          if (byte == options.serial.response_bytes[key])
            input.Push({InputEvent::Kind::kPress, options.task.keys[key], time_s});
        }
        if (error) ports->failed = true;
        return !error;
      });
}

SerialPorts::~SerialPorts() = default;

void SerialPorts::Send(std::uint8_t code) {
  boost::system::error_code error;
  if (code != 0 && ports_->trigger.is_open())
    ports_->trigger.write_some(boost::asio::buffer(&code, 1), error);
  if (error || ports_->failed) {
    throw std::runtime_error(
        "a serial device has stopped answering. Plug it in again, and go on with --resume.");
  }
}

}  // namespace firstsweep
