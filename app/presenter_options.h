#pragma once

#include "experiment/presenter/presenter.h"
#include "workflow/protocol.h"

namespace firstsweep {

// `screen` is counted from 1, as users do.
[[nodiscard]] inline PresenterOptions PresenterOptionsOf(const Study& study, int screen,
                                                         bool pilot) {
  const Protocol& protocol = study.protocol;
  return {protocol.session, LoadGammaTable(protocol.session.display, study.folder.Root()),
          protocol.stimuli.images.Size(), screen - 1, pilot};
}

}  // namespace firstsweep
