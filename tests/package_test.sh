#!/usr/bin/env bash
# Unpacks the .deb, and uses it as an ordinary user outside the checkout: the demo, and the example
# that links the library. usage: package_test.sh BUILD_FOLDER
set -euo pipefail
build=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

cpack --config "$build/CPackConfig.cmake" -B "$work/packages" >/dev/null
dpkg-deb --field packages/firstsweep_*.deb Depends | grep -q libsvm
apt-get install --simulate -qq ./packages/firstsweep_*.deb >/dev/null
dpkg-deb --extract packages/firstsweep_*.deb unpacked

as_user=(env -u DISPLAY HOME="$work")
if ((EUID == 0)); then
  chown nobody .
  as_user=(setpriv --reuid=nobody --regid=nogroup --clear-groups "${as_user[@]}")
fi
"${as_user[@]}" unpacked/usr/bin/firstsweep demo --quiet | grep -F report.html

cmake -S unpacked/usr/share/doc/firstsweep/examples/c2 -B example -G Ninja --log-level=WARNING \
  -DCMAKE_PREFIX_PATH="$work/unpacked/usr" >/dev/null
cmake --build example >/dev/null
inputs=(demo/derivatives/models/art/run01 demo/stimuli/test/0000001.png)
example/c2 "${inputs[@]}" >library.txt
unpacked/usr/bin/firstsweep features --prototypes "${inputs[@]}" --out program.tsv --quiet
tail -n 1 program.tsv | cut -f 2- | tr '\t' '\n' | paste library.txt - |
  awk '($1 - $2) ^ 2 > 1e-8 { wrong = 1 } END { exit wrong || NR != 130 }'
