#include "model/network.h"

#include <fmt/format.h>

#include <mutex>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/dnn/dnn.hpp>

#include "stimuli/geometry.h"
#include "study/files.h"

namespace firstsweep {
namespace {

constexpr std::size_t kMostActivations = 300'000;

// OpenCV puts a prefix that ends in '!' before the name of an ONNX node, or of its output.
std::string ResolveLayer(const cv::dnn::Net& net, const std::string& wanted,
                         const std::string& file) {
  if (wanted.empty()) {
    const std::vector<std::string> outputs = net.getUnconnectedOutLayersNames();
    if (outputs.size() == 1) return outputs[0];
    // OpenCV would take the last, which is often a side branch that only serves training.
    throw InputError(fmt::format("{}: has {} outputs. Set layer to one of {}.", file,
                                 outputs.size(), fmt::join(outputs, ", ")));
  }
  std::vector<std::string> names;
  for (const std::string& name : net.getLayerNames()) {
    names.push_back(name.substr(name.find('!') + 1));
    if (wanted == names.back()) return name;
  }
  throw InputError(
      fmt::format("{}: has no layer '{}'. {}", file, wanted, SuggestAmong(wanted, names)));
}

}  // namespace

void NetworkOptions::Check() const {
  RequireWithin(input_width_px, 1, 4096, "input_width_px");
  RequireWithin(input_height_px, 1, 4096, "input_height_px");
  RequireOption(mean.size() == 1 || mean.size() == 3, "mean",
                "must list 1 or 3 values, one a channel");
  RequireOption(sd.size() == mean.size(), "sd", "must list as many values as mean");
  for (const double value : sd) RequireWithin(value, 1e-6, 1e6, "sd");
}

NetworkOptions ReadNetworkOptions(const Settings& section) {
  NetworkOptions options{.file = section.Require<std::string>("file")};
  section.Read("layer", options.layer);
  section.Read("input_width_px", options.input_width_px);
  section.Read("input_height_px", options.input_height_px);
  section.Read("mean", options.mean);
  section.Read("sd", options.sd);
  section.Check(options);
  return options;
}

// A net holds its activations, so each thread borrows one of its own.
struct Network::Copies {
  NetworkOptions options;
  std::string file;
  std::string bytes;
  std::mutex mutex;
  std::vector<cv::dnn::Net> idle;

  cv::dnn::Net Borrow() {
    const std::scoped_lock lock(mutex);
    if (idle.empty()) {
      idle.push_back(cv::dnn::readNetFromONNX(bytes.data(), bytes.size()));
      // A fused layer would give the next layer's activations under its own name.
      idle.back().enableFusion(false);
    }
    const cv::dnn::Net net = idle.back();
    idle.pop_back();
    return net;
  }
};

Network::Network(const NetworkOptions& options, const std::filesystem::path& folder)
    : copies_(new Copies{options, folder / options.file,
                         ReadFile(folder / options.file, 2047 * kMebibyte)}) {
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  const std::size_t count = Activations(cv::Mat::zeros(1, 1, CV_8U)).size();
  if (count > kMostActivations) {
    throw InputError(
        fmt::format("{}: the layer has {} activations, over the limit of {}. Name a later one.",
                    copies_->file, count, kMostActivations));
  }
}

Network::~Network() = default;

std::vector<float> Network::Activations(const cv::Mat& grey) const {
  const NetworkOptions& options = copies_->options;
  const cv::Mat scaled = Stretch(grey, {options.input_width_px, options.input_height_px});
  const int channels = static_cast<int>(options.mean.size());
  cv::Mat input(std::vector{1, channels, scaled.rows, scaled.cols}, CV_32F);
  for (int channel = 0; channel < channels; ++channel) {
    scaled.convertTo(cv::Mat(scaled.size(), CV_32F, input.ptr(0, channel)), CV_32F,
                     1 / (255 * options.sd[channel]), -options.mean[channel] / options.sd[channel]);
  }
  try {
    cv::dnn::Net net = copies_->Borrow();
    net.setInput(input);
    const cv::Mat output = net.forward(ResolveLayer(net, options.layer, copies_->file));
    cv::checkRange(output, /*quiet=*/false);
    std::vector<float> activations(output.begin<float>(), output.end<float>());
    const std::scoped_lock lock(copies_->mutex);
    copies_->idle.push_back(net);
    return activations;
  } catch (const cv::Exception& error) {
    throw InputError(
        fmt::format("{}: OpenCV {} cannot run this network on {} channels of {} x {}. Check "
                    "input_width_px, input_height_px and mean, or export it with ONNX opset 11, a "
                    "fixed input size and standard layers. OpenCV says: {}",
                    copies_->file, CV_VERSION, channels, scaled.cols, scaled.rows, error.err));
  }
}

}  // namespace firstsweep
