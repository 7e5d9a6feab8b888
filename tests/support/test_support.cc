#include "tests/support/test_support.h"

#include <cstdlib>
#include <system_error>

#include "study/process.h"
#include "study/seed.h"

namespace firstsweep {

TempFolder::TempFolder(const std::filesystem::path& parent) {
  std::string name = parent / "firstsweep-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::system_error(errno, std::generic_category());
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path TestData() {
  const char* folder = std::getenv("FIRSTSWEEP_TEST_DATA");
  return folder == nullptr ? "" : folder;
}

std::filesystem::path SourceFolder() { return FIRSTSWEEP_SOURCE_FOLDER; }

std::filesystem::path ProgramPath() { return FIRSTSWEEP_PROGRAM; }

ProcessResult RunProcess(const std::vector<std::string>& command) {
  Process process(command);
  return {.status = process.Wait(), .out = process.Output(), .err = process.Errors()};
}

int Fuzz(const std::string& sample, const std::function<void(const std::string&)>& read,
         int rounds) {
  const std::vector<std::string> pieces = {"",  "\"", "\n",    "\t",         ",",    "-", "[",
                                           "0", ".",  "1e308", "4000000000", "\xff", "=", "n/a"};
  Random random(Seed{1});
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    std::string text = sample;
    for (std::size_t edits = 1 + random.Below(4); edits > 0; --edits) {
      const std::string piece = random.Below(4) == 0
                                    ? sample.substr(random.Below(sample.size()), random.Below(20))
                                    : pieces[random.Below(pieces.size())];
      const std::size_t place = random.Below(text.size() + 1);
      text.replace(place, random.Below(4), piece);
    }
    try {
      read(text);
    } catch (const InputError&) {
      ++refused;
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what() << " on " << testing::PrintToString(text.substr(0, 2000));
    }
  }
  return refused;
}

ProcessResult RunFirstsweep(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), ProgramPath());
  return RunProcess(arguments);
}

}  // namespace firstsweep
