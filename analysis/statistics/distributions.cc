#include "analysis/statistics/distributions.h"

#include <algorithm>
#include <boost/math/distributions/normal.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/special_functions/beta.hpp>

namespace firstsweep {
namespace {

// Long doubles would make every bootstrap several times slower.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
using Normal = boost::math::normal_distribution<double, InDoubles>;
using Student = boost::math::students_t_distribution<double, InDoubles>;

}  // namespace

double AsPValue(double probability) { return std::clamp(probability, kSmallestP, 1.0); }

double NormalCdf(double z) { return cdf(Normal(), z); }

double NormalQuantile(double probability) { return quantile(Normal(), probability); }

double TwoSidedNormalP(double z) { return AsPValue(2 * NormalCdf(-std::abs(z))); }

double CriticalZ(double level) { return NormalQuantile((1 + level) / 2); }

double TwoSidedStudentP(double t, double degrees_of_freedom) {
  return AsPValue(2 * cdf(Student(degrees_of_freedom), -std::abs(t)));
}

double CriticalT(double level, double degrees_of_freedom) {
  return quantile(Student(degrees_of_freedom), (1 + level) / 2);
}

double BetaQuantile(double a, double b, double probability) {
  return boost::math::ibeta_inv(a, b, probability, InDoubles());
}

double LogChoose(double n, double k) {
  const auto log_factorial = [](double x) { return boost::math::lgamma(x + 1, InDoubles()); };
  return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

}  // namespace firstsweep
