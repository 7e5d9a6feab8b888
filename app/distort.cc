#include "workflow/tools/distort.h"

#include "app/command.h"
#include "study/table.h"
#include "study/text.h"

namespace firstsweep {

void AddDistortCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command =
      AddCommand(app, invocation, "distort",
                 "Distort or match any images; distortions apply in the order given",
                 "firstsweep distort photos --out noisy --contrast 0.5 --salt-and-pepper 0.4\n"
                 "firstsweep distort cats dogs --out matched --size 256x256 --match histogram "
                 "--match spectrum");
  auto& request = ArgumentsOf<DistortRequest>(command);
  AddOption(command, "images", request.images, "Images, or folders of them")->required();
  AddOption(command, "--out", request.out, "The folder to write")->required();
  for (const auto& entry : kDistortionNames) {
    const std::string flag = "--" + ReplaceAll(entry.name, "_", "-");
    const AmountRange range = RangeOf(entry.value);
    const auto add = [&request, kind = entry.value](double amount) {
      request.recipe.push_back({kind, amount});
    };
    (range.is_switch
         ? command.add_flag_callback(
               flag, [add] { add(1); }, std::string(range.meaning))
         : AddNumber(command, flag, range.lowest, range.highest, add, std::string(range.meaning)))
        ->trigger_on_parse()
        ->group("Distortions");
  }
  AddText(
      command, "--size",
      [&](const std::string& text) {
        const std::vector<std::string> sides = SplitAt(text + "x", 'x');
        for (const int side : {0, 1}) {
          RequireOption(ParseNumber(sides[side]).has_value(), "--size",
                        "needs a width and a height, such as 256x256.");
          RequireWithin(*ParseNumber(sides[side]), 8, 4096, "each side of --size");
        }
        request.size = cv::Size2d(*ParseNumber(sides[0]), *ParseNumber(sides[1]));
      },
      "Crop and scale to WIDTHxHEIGHT first");
  AddText(
      command, "--match",
      [&](const std::string& text) {
        request.match.push_back(ParseName(kMatchNames, text, "--match"));
      },
      fmt::format("Make this equal across the set; may be repeated: {}",
                  fmt::join(AllNames(kMatchNames), ", ")))
      ->trigger_on_parse();
  AddCount(command, "--match-rounds", request.match_rounds, 1, 20,
           "Times to go through the matches (1)");
  AddChoice(command, "--mask", request.mask.kind, kMaskNames, "Also make a mask for each image");
  CLI::Option* block = AddCount(command, "--block-px", request.mask.block_px, 1, 4096,
                                "The side of a mask's blocks");
  AddSeed(command, [&](std::uint64_t seed) { request.seed.value = seed; });
  AddForce(command, invocation);
  command.callback([&, block] {
    if (block->empty()) request.mask.block_px = DefaultBlockPx(request.mask.kind);
    fmt::print("{}", DistortImages(request, invocation));
  });
}

}  // namespace firstsweep
