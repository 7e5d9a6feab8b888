#include "workflow/withdraw.h"

#include <iostream>

#include "app/command.h"
#include "experiment/participants.h"
#include "study/text.h"

namespace firstsweep {

void AddWithdrawCommand(CLI::App& app, Invocation& invocation) {
  CLI::App& command = AddCommand(app, invocation, "withdraw",
                                 "Delete a person's data, and all that was derived from it",
                                 "firstsweep withdraw faces --participant 03");
  struct Arguments {
    std::filesystem::path study;
    std::string participant;
    bool confirmed = false;
  };
  auto& given = ArgumentsOf<Arguments>(command);
  AddStudy(command, given.study);
  AddOption(command, "id,--participant", given.participant, "Who withdraws")->required();
  command.add_flag("--yes", given.confirmed, "Do not ask first");
  command.callback([&] {
    const Study study = OpenStudy(given.study);
    const std::string id = ParseParticipantId(given.participant);
    for (const std::filesystem::path& path : DataOf(study, id)) {
      fmt::print(stderr, "To be deleted for good: {}\n", path.string());
    }
    if (std::string answer; !given.confirmed) {
      fmt::print(stderr, "Type the ID, {}, to confirm: ", id);
      std::getline(std::cin, answer);
      if (Trim(answer) != id) {
        throw InputError("Not confirmed, so nothing was deleted. In a script, add --yes.");
      }
    }
    Withdraw(study, id);
    fmt::print(
        "Deleted all of sub-{}. Backups, exports and reports outside the study are yours to "
        "delete.\n",
        id);
  });
}

}  // namespace firstsweep
