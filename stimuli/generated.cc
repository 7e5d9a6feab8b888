#include "stimuli/generated.h"

#include <fmt/format.h>

#include <complex>
#include <opencv2/imgproc.hpp>

#include "stimuli/image_io.h"
#include "stimuli/render.h"
#include "stimuli/spectrum.h"
#include "study/files.h"
#include "study/parallel.h"

namespace firstsweep {
namespace {

class Painter {
 public:
  // Starts with dead leaves and 1/f texture, which share the statistics of natural scenes.
  Painter(cv::Size size, Seed seed) : random_(seed), canvas_(size, kMidGrey) {
    for (int leaf = 0; leaf < 90; ++leaf) {
      const double radius = size.height * 0.03 / std::sqrt(Between(0.006, 1));
      const cv::RotatedRect box(Anywhere(), cv::Size2d(radius * Between(1, 4), radius * 2),
                                Between(0, 180));
      const cv::Scalar grey(Between(35, 220));
      std::array<cv::Point2f, 4> corners;
      box.points(corners.data());
      if (leaf % 2 == 0) {
        cv::ellipse(canvas_, box, grey, cv::FILLED);
      } else {
        cv::fillConvexPoly(canvas_, std::vector<cv::Point>(corners.begin(), corners.end()), grey);
      }
    }
  }

  // Draws the parts of a face: in their places, or each somewhere of its own.
  void Face(bool scattered) {
    scattered_ = scattered;
    unit_ = canvas_.rows * Between(0.26, 0.36);
    centre_ = {canvas_.cols * Between(0.4, 0.6), canvas_.rows * Between(0.45, 0.55)};
    tilt_ = Between(-0.22, 0.22);
    light_ = std::polar(Between(0.15, 0.45), Between(-3.1, 0));
    const double skin = Between(115, 205);
    const double hair = Between(20, 110);
    const double width = Between(0.66, 0.8);
    const double turn = Between(-0.16, 0.16);
    const double eyes = Between(0.27, 0.35);
    const double mouth = Between(0.48, 0.58);
    Blob({0, 1.1}, {0.36, 0.5}, 0.75 * skin);
    Blob({-turn / 2, -0.25}, {width + 0.1, 0.88}, hair);
    Blob({0, 0.08}, {width, 0.9}, skin);
    for (const double side : {-eyes, eyes}) {
      Blob({turn + side, -0.14}, {0.2, 0.13}, 0.72 * skin);
      Blob({turn + side, -0.13}, {0.14, 0.065}, 225);
      Blob({1.1 * turn + side, -0.13}, {0.065, 0.07}, 25);
      Blob({turn + side, -0.33}, {0.19, 0.04}, hair);
    }
    Blob({1.4 * turn, 0.3}, {0.14, 0.055}, 0.55 * skin);
    Blob({1.4 * turn, 0.12}, {0.08, 0.19}, 1.08 * skin);
    Blob({turn, mouth}, {Between(0.22, 0.32), Between(0.05, 0.09)}, 0.42 * skin);
  }

  cv::Mat Finish() {
    cv::GaussianBlur(canvas_, canvas_, {}, 0.7);
    return Quantize(canvas_ + 13 * PinkNoise(canvas_.size(), random_)).image;
  }

 private:
  using Place = std::complex<double>;

  double Between(double low, double high) { return std::lerp(low, high, random_.Uniform()); }
  cv::Point2d Anywhere() { return {Between(0, canvas_.cols), Between(0, canvas_.rows)}; }

  // A lit ellipsoid with a soft edge. Place and radii are in half-heights of the head.
  void Blob(Place place, Place radii, double grey) {
    const Place turn = std::polar(unit_, scattered_ ? Between(-1.5, 1.5) : tilt_);
    const cv::Point2d spot = Anywhere();
    const Place middle = scattered_ ? Place(spot.x, spot.y) : centre_ + place * turn;
    const int reach = cvCeil(unit_ * std::max(radii.real(), radii.imag()));
    const cv::Rect area = cv::Rect(cvRound(middle.real()) - reach, cvRound(middle.imag()) - reach,
                                   2 * reach + 1, 2 * reach + 1) &
                          cv::Rect({}, canvas_.size());
    const Place back = 1.0 / turn;
    for (int y = area.y; y < area.br().y; ++y) {
      for (int x = area.x; x < area.br().x; ++x) {
        const Place local = (Place(x, y) - middle) * back;
        const Place unit(local.real() / radii.real(), local.imag() / radii.imag());
        const double depth = 1 - std::norm(unit);
        if (depth <= 0) continue;
        const double lit = 0.72 + 0.35 * std::sqrt(depth) + (unit * std::conj(light_)).real();
        canvas_(y, x) = std::lerp(canvas_(y, x), grey * lit, std::min(1.0, 6 * depth));
      }
    }
  }

  Random random_;
  cv::Mat1f canvas_;
  bool scattered_ = false;
  double unit_ = 0;
  double tilt_ = 0;
  Place centre_;
  Place light_;
};

}  // namespace

cv::Mat GeneratePicture(bool face, cv::Size size, Seed seed) {
  Painter painter(size, seed);
  painter.Face(/*scattered=*/!face);
  return painter.Finish();
}

GeneratedFolders WriteGeneratedImages(const std::filesystem::path& folder, int per_class,
                                      cv::Size size, Seed seed) {
  GeneratedFolders folders{folder / "faces", folder / "clutter"};
  ParallelFor(2 * per_class, [&](std::size_t i) {
    const bool face = i % 2 == 0;
    WriteFile(
        (face ? folders.targets : folders.distractors) / fmt::format("generated_{:05}.png", i),
        EncodePng(GeneratePicture(face, size, seed.Derive(i))), Durability::kLazy);
  });
  return folders;
}

}  // namespace firstsweep
