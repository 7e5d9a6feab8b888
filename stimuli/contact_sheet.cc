#include "stimuli/contact_sheet.h"

#include <opencv2/imgproc.hpp>

#include "stimuli/geometry.h"

namespace firstsweep {

cv::Mat ContactSheet(const std::vector<SheetRow>& rows, int row_height_px) {
  constexpr int kGapPx = 6;
  constexpr int kLabelPx = 24;
  constexpr double kFontScale = 0.45;
  const auto width_of = [&](const cv::Mat& picture) {
    return std::min(WidthAtHeight(picture.size(), row_height_px), 8 * row_height_px);
  };
  const auto height_of = [&](const SheetRow& row) {
    return kLabelPx + (row.pictures.empty() ? 0 : row_height_px);
  };
  int width = 1;
  int height = 0;
  for (const SheetRow& row : rows) {
    height += height_of(row);
    int pictures = 0;
    for (const cv::Mat& picture : row.pictures) pictures += width_of(picture) + kGapPx;
    width = std::max(
        {width, pictures,
         cv::getTextSize(row.label, cv::FONT_HERSHEY_SIMPLEX, kFontScale, 1, nullptr).width});
  }
  cv::Mat sheet(height + kGapPx, width + kGapPx, CV_8UC3, cv::Scalar::all(255));
  int y = kLabelPx;
  for (const SheetRow& row : rows) {
    cv::putText(sheet, row.label, {kGapPx, y - kGapPx}, cv::FONT_HERSHEY_SIMPLEX, kFontScale,
                cv::Scalar::all(0), 1, cv::LINE_AA);
    int x = kGapPx;
    for (const cv::Mat& picture : row.pictures) {
      cv::Mat cell = Rescale(picture, {width_of(picture), row_height_px});
      if (cell.channels() == 1) cv::cvtColor(cell, cell, cv::COLOR_GRAY2BGR);
      cell.copyTo(sheet(cv::Rect({x, y}, cell.size())));
      x += cell.cols + kGapPx;
    }
    y += height_of(row);
  }
  return sheet;
}

}  // namespace firstsweep
