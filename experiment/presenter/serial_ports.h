#pragma once

#include <cstdint>
#include <memory>

#include "experiment/presenter/input_queue.h"

namespace firstsweep {

// The trigger line and the response box, either of which may be absent.
class SerialPorts {
 public:
  // A port that cannot be opened is an InputError. `options` and `input` must outlive it.
  SerialPorts(const SessionOptions& options, InputQueue& input);
  ~SerialPorts();
  SerialPorts(const SerialPorts&) = delete;
  SerialPorts& operator=(const SerialPorts&) = delete;

  // Does nothing for 0. Throws if a port has failed, since the session would lose its data.
  void Send(std::uint8_t code);

 private:
  struct Ports;
  std::unique_ptr<Ports> ports_;
};

}  // namespace firstsweep
