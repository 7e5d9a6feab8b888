#!/usr/bin/env bash
# Installs the Debian packages that are missing, builds build/firstsweep, and runs the demo or tests.
set -euo pipefail
root=$(dirname "$(realpath "$0")")
build=$root/build

build_packages=(
  cmake g++ ninja-build pkg-config
  libboost-dev libcli11-dev libcsv-dev libfmt-dev libgraphicsmagick++1-dev libhwy-dev libicu-dev
  libjpeg-dev libkainjow-mustache-dev libmatio-dev libnlopt-cxx-dev libpng-dev libssl-dev
  libsvm-dev libtbb-dev libtomlplusplus-dev nlohmann-json3-dev xtensor-dev
  libopencv-core-dev libopencv-dnn-dev libopencv-imgproc-dev
  fonts-dejavu-core libgl-dev libgl1-mesa-dri libimgui-dev libsdl2-dev libstb-dev libwayland-dev
  libxcb-present-dev libxi-dev wayland-protocols
)
test_packages=(
  libopencv-imgcodecs-dev
  libbenchmark-dev libgmock-dev libgtest-dev librapidcheck-dev
  libxtst-dev sway x11-xkb-utils xdotool xkb-data xvfb
  chromium octave python3-numpy
)

# shellcheck source=cmake/install-packages.sh
source "$root/cmake/install-packages.sh"

# Its arguments go to CMake.
build() {
  # Installing gnuplot-nox would remove a gnuplot that has windows.
  command -v gnuplot >/dev/null || build_packages+=(gnuplot-nox)
  install_packages "${build_packages[@]}"
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING "$@" >&2
  cmake --build "$build" --parallel "$(nproc)" "${targets[@]}" >&2
}

targets=(--target firstsweep)
case ${1:-} in
  build)
    build
    echo "Built $build/firstsweep"
    ;;
  demo)
    build
    echo "The program is $build/firstsweep" >&2
    "$build/firstsweep" "$@"
    ;;
  test)
    command -v npm >/dev/null || test_packages+=(ca-certificates npm)
    build_packages+=("${test_packages[@]}")
    targets=()
    build -DFIRSTSWEEP_TESTS=ON -DFIRSTSWEEP_WERROR="${CI:-OFF}"
    tools=$build/tools/node_modules/.bin
    [ -x "$tools/bids-validator" ] ||
      npm install --prefix "$build/tools" --no-audit --no-fund --ignore-scripts --loglevel=error \
        bids-validator@1.15.0
    PATH=$tools:$PATH ctest --test-dir "$build" --verbose --no-tests=error --parallel "$(nproc)" \
      "${@:2}"
    ;;
  *)
    echo "usage: $0 demo [STUDY] | test [CTEST_OPTION...] | build" >&2
    exit 2
    ;;
esac
