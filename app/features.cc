#include "workflow/tools/features.h"

#include "app/command.h"
#include "model/hmax/c2.h"

namespace firstsweep {

void AddFeaturesCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command =
      AddCommand(app, invocation, "features", "Compute HMAX's C2 features of any images",
                 "firstsweep features photos --prototypes pool --out c2.npy\n"
                 "firstsweep features a.png b.png --prototypes pool --out c2.mat --c1 maps "
                 "--matches where.tsv");
  auto& request = ArgumentsOf<FeaturesRequest>(command);
  AddOption(command, "images", request.images, "Images, or folders of them")->required();
  AddOption(command, "--prototypes", request.prototypes, "A folder of patches_nNN.npy")->required();
  AddOption(command, "--out", request.out, "A .npy, .tsv or .mat file, with a row for each image")
      ->required();
  AddOption(command, "--c1", request.c1, "A folder for each image's C1 bands");
  AddOption(command, "--matches", request.matches, "A table of where each prototype matched best");
  AddText(
      command, "--protocol", [&](const std::string& file) { request.hmax = LoadHmaxOptions(file); },
      "A TOML file whose [hmax] sets the model's parameters");
  command.add_flag_callback("--avx2", HoldToAvx2,
                            "Use no AVX-512, to time what most machines have");
  AddForce(command, invocation);
  command.callback([&] { fmt::print("{}", ComputeFeatures(request, invocation)); });
}

}  // namespace firstsweep
