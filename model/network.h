#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

#include "study/settings.h"

namespace firstsweep {

struct NetworkOptions {
  // An ONNX file. A relative path starts at the protocol's folder.
  std::string file;
  // The name of a node or of an output. Empty for the output of a network that has only one.
  std::string layer;
  int input_width_px = 224;
  int input_height_px = 224;
  // The input is (grey / 255 - mean) / sd, with a channel for each value listed.
  std::vector<double> mean = {0.485, 0.456, 0.406};
  std::vector<double> sd = {0.229, 0.224, 0.225};

  void Check() const;
};

[[nodiscard]] NetworkOptions ReadNetworkOptions(const Settings& section);

// One layer of an ONNX network, run by OpenCV's dnn. Several threads may use it at once.
class Network {
 public:
  // A network that cannot be run, or has no such layer, is an InputError.
  Network(const NetworkOptions& options, const std::filesystem::path& folder);
  ~Network();
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;

  // The whole of the 8-bit grey picture is scaled to the input's size.
  [[nodiscard]] std::vector<float> Activations(const cv::Mat& grey) const;

 private:
  struct Copies;
  std::unique_ptr<Copies> copies_;
};

}  // namespace firstsweep
