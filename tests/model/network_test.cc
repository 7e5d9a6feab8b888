#include "model/network.h"

#include <opencv2/core.hpp>

#include "stimuli/generated.h"
#include "tests/support/test_study.h"

namespace firstsweep {
namespace {

// Just enough of the protocol buffers' wire format to write an ONNX file.
std::string Varint(std::size_t value) {
  return value < 128 ? std::string(1, static_cast<char>(value))
                     : static_cast<char>(value % 128 + 128) + Varint(value / 128);
}
std::string Proto(std::size_t field, std::size_t value) {
  return Varint(8 * field) + Varint(value);
}
std::string Proto(std::size_t field, const std::string& bytes) {
  return Varint(8 * field + 2) + Varint(bytes.size()) + bytes;
}

constexpr std::array<float, 4> kNetworkKernel = {1, -2, 0.5F, 3};

// A 2 x 2 convolution of an 8 x 8 picture, and then `activation`. `branched` adds the two, as a
// second output.
std::string TinyNetwork(const std::string& activation, bool branched = false) {
  const auto tensor = [](const std::string& name, std::size_t side) {
    std::string shape;
    for (const std::size_t length : {std::size_t{1}, std::size_t{1}, side, side}) {
      shape += Proto(1, Proto(1, length));
    }
    return Proto(1, name) + Proto(2, Proto(1, Proto(1, 1) + Proto(2, shape)));
  };
  const std::string weights =
      Proto(1, 1) + Proto(1, 1) + Proto(1, 2) + Proto(1, 2) + Proto(2, 1) + Proto(8, "w") +
      Proto(9, std::string(reinterpret_cast<const char*>(kNetworkKernel.data()),
                           sizeof kNetworkKernel));
  const std::string convolution =
      Proto(1, "in") + Proto(1, "w") + Proto(2, "mid") + Proto(3, "conv") + Proto(4, "Conv") +
      Proto(5, Proto(1, "kernel_shape") + Proto(8, 2) + Proto(8, 2) + Proto(20, 7));
  const std::string last =
      Proto(1, "mid") + Proto(2, "out") + Proto(3, "last") + Proto(4, activation);
  const std::string sum =
      Proto(1, "mid") + Proto(1, "out") + Proto(2, "both") + Proto(3, "sum") + Proto(4, "Add");
  return Proto(1, 6) + Proto(8, Proto(2, 11)) +
         Proto(7, Proto(1, convolution) + Proto(1, last) + Proto(5, weights) +
                      Proto(11, tensor("in", 8)) + Proto(12, tensor("out", 7)) +
                      (branched ? Proto(1, sum) + Proto(12, tensor("both", 7)) : ""));
}

TEST(Network, ALayerEqualsItsArithmeticAndFaultsAreNamed) {
  const TempFolder folder;
  WriteFile(folder / "net.onnx", TinyNetwork("Relu"));
  NetworkOptions options{"net.onnx", "conv", 8, 8, {0.5}, {0.25}};
  const cv::Mat1b picture = GeneratePicture(true, {8, 8}, Seed{1});
  const std::vector<float> inner = Network(options, folder.Path()).Activations(picture);
  options.layer.clear();
  const std::vector<float> outer = Network(options, folder.Path()).Activations(picture);
  ASSERT_EQ(inner.size(), 49);
  EXPECT_LT(std::ranges::min(inner), 0);
  for (int i = 0; i < 49; ++i) {
    double sum = 0;
    for (int k = 0; k < 4; ++k) {
      sum += kNetworkKernel[k] * (picture(i / 7 + k / 2, i % 7 + k % 2) / 255.0 - 0.5) / 0.25;
    }
    EXPECT_NEAR(inner[i], sum, 1e-4);
    EXPECT_NEAR(outer[i], std::max(0.0, sum), 1e-4);
  }
  options.layer = "cnov";
  EXPECT_THAT([&] { Network(options, folder.Path()); }, ThrowsInputError("Did you mean 'conv'"));
  WriteFile(folder / "net.onnx", TinyNetwork("NoSuchLayer"));
  EXPECT_THAT([&] { Network(options, folder.Path()); }, ThrowsInputError("net.onnx", "cannot run"));
}

TEST(Network, BranchesKeepTheirValuesAndSeveralOutputsNeedAChoice) {
  const TempFolder folder;
  WriteFile(folder / "net.onnx", TinyNetwork("Relu", /*branched=*/true));
  const auto activations = [&](const char* layer) {
    const Network network({"net.onnx", layer, 8, 8, {0.5}, {0.25}}, folder.Path());
    // Nothing of one picture may stay in the buffers for the next.
    (void)network.Activations(GeneratePicture(false, {8, 8}, Seed{2}));
    return network.Activations(GeneratePicture(true, {8, 8}, Seed{1}));
  };
  std::vector<float> expected = activations("conv");
  EXPECT_LT(std::ranges::min(expected), 0);
  for (float& value : expected) value += std::max(0.0F, value);
  EXPECT_THAT(activations("both"), testing::Pointwise(testing::FloatNear(1e-4), expected));
  EXPECT_THAT([&] { activations(""); }, ThrowsInputError("net.onnx: has 2 outputs", "both, out"));
}

TEST(Network, ASideThatShrinksIsAveragedWhileTheOtherGrows) {
  const TempFolder folder;
  WriteFile(folder / "net.onnx", TinyNetwork("Relu"));
  const Network network({"net.onnx", "conv", 8, 8, {0.5}, {0.25}}, folder.Path());
  const cv::Mat stripes = cv::repeat(cv::Mat(cv::Matx<std::uint8_t, 1, 3>(0, 240, 0)), 4, 8);
  const std::vector<float> flat = network.Activations(cv::Mat1b(8, 8, 80));
  EXPECT_EQ(network.Activations(stripes), flat);
  EXPECT_EQ(network.Activations(stripes.t()), flat);
}

TEST(Network, JoinsAStudy) {
  const TestStudy study;
  WriteFile(study.Root() / "net.onnx", TinyNetwork("Relu"));
  WriteFile(study.Root() / "protocol.toml",
            ReadFile(study.Root() / "protocol.toml") +
                "[models.net]\nmethod = 'onnx'\nfile = 'net.onnx'\nlayer = 'last'\nruns = 2\n"
                "input_width_px = 8\ninput_height_px = 8\nmean = 0.5\nsd = 0.25\n");
  ASSERT_EQ(RunFirstsweep({"model", study.Root(), "--only", "net"}).status, 0);
  ASSERT_EQ(RunFirstsweep({"analyze", study.Root()}).status, 0);
  EXPECT_EQ(Lookup(ReadTable(study.Root() / "derivatives/report/performance.tsv"),
                   {{"observer", "net-run02"}}, "n"),
            4);
}

}  // namespace
}  // namespace firstsweep
