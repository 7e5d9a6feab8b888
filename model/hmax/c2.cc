#include "model/hmax/c2.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/hmax/s2_kernel.h"
#include "model/hmax/tiling.h"

namespace firstsweep {
namespace {

constexpr double kLeastDistance = 1e-10;
// An allowance for rounding in the transforms, relative to a patch's squared norm: five of a
// float's last places.
constexpr double kRelativeError = 6e-7;

double WindowDistance(const C1Band& band, const Prototype& prototype, int top, int left,
                      double give_up) {
  const int n = prototype.size;
  double sum = 0;
  for (int v = 0; v < n && sum < give_up; ++v) {
    for (int u = 0; u < n && sum < give_up; ++u) {
      const int row = top + v;
      const int column = left + u;
      const bool inside = row >= 0 && row < band.rows && column >= 0 && column < band.columns;
      for (int o = 0; o < band.orientations; ++o) {
        const double difference =
            (inside ? band.Cell(row, column)[o] : 0.0) - prototype.values[(o * n + v) * n + u];
        sum += difference * difference;
      }
    }
  }
  return sum;
}

// For a near-perfect match of a strong patch, where the expanded square cancels too many digits.
// Nearly every window is then given up after its first cell.
Match SearchExactly(const C1Pyramid& c1, const Prototype& prototype, Match best, double bound) {
  const int overhang = Overhang(prototype.size);
  for (int index = 0; index < std::ssize(c1); ++index) {
    for (int top = -overhang; top < c1[index].rows - overhang; ++top) {
      for (int left = -overhang; left < c1[index].columns - overhang; ++left) {
        const double distance = WindowDistance(c1[index], prototype, top, left, bound);
        if (distance >= bound) continue;
        bound = distance;
        best = {static_cast<float>(distance + kLeastDistance), index, top, left};
      }
    }
  }
  return best;
}

}  // namespace

struct C2Layer::SameSize {
  int size = 0;
  // Indices into `prototypes_`, and their squared norms.
  std::vector<std::size_t> members;
  std::vector<double> norms;
  // One for each LaneCount() members.
  std::vector<PatchSpectra> groups;
};

C2Layer::C2Layer(std::span<const Prototype> prototypes) { Add(prototypes); }
C2Layer::~C2Layer() = default;
C2Layer::C2Layer(C2Layer&&) noexcept = default;
C2Layer& C2Layer::operator=(C2Layer&&) noexcept = default;

void C2Layer::Add(std::span<const Prototype> prototypes) {
  const std::size_t lanes = LaneCount();
  for (const Prototype& prototype : prototypes) {
    auto same = std::ranges::find(sizes_, prototype.size, &SameSize::size);
    if (same == sizes_.end()) same = sizes_.insert(same, SameSize{prototype.size});
    if (same->groups.size() * lanes > same->members.size()) same->groups.pop_back();
    same->members.push_back(prototypes_.size());
    same->norms.push_back(prototype.SquaredNorm());
    prototypes_.push_back(prototype);
  }
  for (SameSize& same : sizes_) {
    for (std::size_t first = same.groups.size() * lanes; first < same.members.size();
         first += lanes) {
      std::vector<const Prototype*> group;
      for (std::size_t i = first; i < std::min(first + lanes, same.members.size()); ++i) {
        group.push_back(&prototypes_[same.members[i]]);
      }
      same.groups.push_back(TransformPatches(group));
    }
  }
}

std::vector<Match> C2Layer::Search(const C1Pyramid& c1, bool locate) const {
  for (const Prototype& prototype : prototypes_) {
    if (prototype.Orientations() == c1[0].orientations) continue;
    throw InputError(
        fmt::format("The prototypes have {} orientations, and the model has {}. Give the "
                    "--protocol that they were learned with.",
                    prototype.Orientations(), c1[0].orientations));
  }
  const Tiler tiler(c1);
  std::vector<Match> matches(prototypes_.size());
  for (const SameSize& same : sizes_) {
    const std::vector<Tile> tiles = tiler.Cover(same.size);
    const std::vector<BestWindow> best = SearchTiles(tiler, tiles, same.size, same.groups, locate);
    for (std::size_t i = 0; i < same.members.size(); ++i) {
      const double distance = std::max(0.0, same.norms[i] - 2.0 * best[i].score);
      Match& match = matches[same.members[i]];
      if (locate) {
        const TileRow& row =
            tiles[best[i].place / kTileArea][best[i].place / kTileSide % kTileSide];
        match = {0, row.band, row.row, row.first_column + best[i].place % kTileSide};
      }
      match.distance = static_cast<float>(distance + kLeastDistance);
      const double error = 2 * kRelativeError * same.norms[i];
      if (error > 1e-4 + 1e-5 * distance || distance < error) {
        match =
            SearchExactly(c1, prototypes_[same.members[i]], match, distance + 10 * error + 1e-4);
      }
    }
  }
  return matches;
}

std::vector<float> C2Layer::Compute(const C1Pyramid& c1, std::optional<double> tuning_sigma) const {
  std::vector<float> c2(prototypes_.size());
  std::ranges::transform(Search(c1, /*locate=*/false), prototypes_, c2.begin(),
                         [&](const Match& match, const Prototype& prototype) {
                           return Tuned(match.distance, prototype, tuning_sigma);
                         });
  return c2;
}

std::vector<Match> C2Layer::Locate(const C1Pyramid& c1) const {
  return Search(c1, /*locate=*/true);
}

void HoldToAvx2() { hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL); }

float Tuned(float distance, const Prototype& prototype, std::optional<double> sigma) {
  if (!sigma) return distance;
  return std::exp(-distance / static_cast<double>(prototype.values.size()) / (2 * *sigma * *sigma));
}

}  // namespace firstsweep
