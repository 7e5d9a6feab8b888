#pragma once

#include <opencv2/core/mat.hpp>
#include <string>
#include <vector>

namespace firstsweep {

struct SheetRow {
  // ASCII.
  std::string label;
  // Grey or BGR. Each is scaled to the sheet's row height.
  std::vector<cv::Mat> pictures;
};

// Labelled rows of pictures on white, in BGR.
[[nodiscard]] cv::Mat ContactSheet(const std::vector<SheetRow>& rows, int row_height_px = 112);

}  // namespace firstsweep
