// A Fourier transform of 32 points in each SIMD lane. Highway includes this once for each
// instruction set, which is what the toggling guard is for.
#if defined(FIRSTSWEEP_FFT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FIRSTSWEEP_FFT_INL_H
#undef FIRSTSWEEP_FFT_INL_H
#else
#define FIRSTSWEEP_FFT_INL_H
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace firstsweep::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vec = hn::Vec<Floats>;
inline constexpr int kLanes = hn::MaxLanes(Floats());

struct Complex {
  Vec re;
  Vec im;
};

HWY_INLINE Complex operator+(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
HWY_INLINE Complex operator-(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
// a + ib and a - ib.
HWY_INLINE Complex PlusI(Complex a, Complex b) { return {a.re - b.im, a.im + b.re}; }
HWY_INLINE Complex MinusI(Complex a, Complex b) { return {a.re + b.im, a.im - b.re}; }

// cos(2 pi step / 32).
constexpr float Cosine32(int step) {
  constexpr float kQuarter[9] = {1.0F,           0.98078528040F, 0.92387953251F,
                                 0.83146961230F, 0.70710678119F, 0.55557023302F,
                                 0.38268343237F, 0.19509032202F, 0.0F};
  const int half = step % 32 > 16 ? 32 - step % 32 : step % 32;
  return half > 8 ? -kQuarter[16 - half] : kQuarter[half];
}

// Times exp(2 pi i step / 32).
HWY_INLINE Complex Turn(Complex a, int step) {
  if (step == 0) return a;
  if (step == 8) return {hn::Neg(a.im), a.re};
  const Vec cosine = hn::Set(Floats(), Cosine32(step));
  const Vec sine = hn::Set(Floats(), Cosine32(step + 24));
  return {hn::NegMulAdd(a.im, sine, a.re * cosine), hn::MulAdd(a.re, sine, a.im * cosine)};
}

HWY_INLINE void Transform4(Complex& a, Complex& b, Complex& c, Complex& d) {
  const Complex even_sum = a + c;
  const Complex even_difference = a - c;
  const Complex odd_sum = b + d;
  const Complex odd_difference = b - d;
  a = even_sum + odd_sum;
  b = PlusI(even_difference, odd_difference);
  c = even_sum - odd_sum;
  d = MinusI(even_difference, odd_difference);
}

// out(y) = sum of in(k) exp(2 pi i k y / 32), as 8 transforms of 4 points and 4 of 8.
// `read(first, four)` supplies the inputs first, first + 8, first + 16 and first + 24.
template <typename Read, typename Write>
HWY_INLINE void Transform32(const Read& read, const Write& write) {
  Complex middle[4][8];
#pragma GCC unroll 8
  for (int first = 0; first < 8; ++first) {
    Complex four[4];
    read(first, four);
    Transform4(four[0], four[1], four[2], four[3]);
#pragma GCC unroll 4
    for (int m = 0; m < 4; ++m) middle[m][first] = Turn(four[m], m * first);
  }
  const Vec root = hn::Set(Floats(), Cosine32(4));
#pragma GCC unroll 4
  for (int m = 0; m < 4; ++m) {
    Complex* x = middle[m];
    Transform4(x[0], x[2], x[4], x[6]);
    Transform4(x[1], x[3], x[5], x[7]);
    const auto write_both = [&](int y, Complex even, Vec re, Vec im)
        __attribute__((always_inline)) {
      write(y, {hn::MulAdd(root, re, even.re), hn::MulAdd(root, im, even.im)});
      write(y + 16, {hn::NegMulAdd(root, re, even.re), hn::NegMulAdd(root, im, even.im)});
    };
    write(m, x[0] + x[1]);
    write(m + 16, x[0] - x[1]);
    write_both(m + 4, x[2], x[3].re - x[3].im, x[3].re + x[3].im);
    write(m + 8, PlusI(x[4], x[5]));
    write(m + 24, MinusI(x[4], x[5]));
    const Vec sum = x[7].re + x[7].im;
    const Vec difference = x[7].re - x[7].im;
    write(m + 12, {hn::NegMulAdd(root, sum, x[6].re), hn::MulAdd(root, difference, x[6].im)});
    write(m + 28, {hn::MulAdd(root, sum, x[6].re), hn::NegMulAdd(root, difference, x[6].im)});
  }
}

}  // namespace firstsweep::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
