#!/usr/bin/env python3
"""Times `firstsweep features`, as a whole process, beside a baseline in the same run.

usage: features_bench.py FIRSTSWEEP PHOTOGRAPHS [BASELINE_COMMAND...]

The baseline is called with a prototype folder, a folder of PNGs and an output .npy, and prints its
median milliseconds for an image.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

AVX2 = {"ATEN_CPU_CAPABILITY": "avx2", "ONEDNN_MAX_CPU_ISA": "AVX2",
        "MKL_ENABLE_INSTRUCTIONS": "AVX2"}


def run(command, environment=None):
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE, text=True,
                          env={**os.environ, **(environment or {})}).stdout


def main(program, photographs, *baseline):
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        images, pool, few = work / "images", work / "pool", work / "few"
        run([program, "distort", photographs, "--size", "200x140", "--out", images, "--quiet"])
        run([program, "learn", "--method", "random", "--targets", images, "--out", pool, "--quiet"])
        files = sorted(images.glob("*.png"))
        few.mkdir()
        for file in files[:60]:
            shutil.copy(file, few)

        def ours(*flags):
            start = time.perf_counter()
            run([program, "features", images, "--prototypes", pool, "--out", work / "ours.npy",
                 "--force", "--quiet", *flags])
            return 1000 * (time.perf_counter() - start) / len(files)

        print(f"{len(files)} images of 200 x 140, 1000 prototypes; ms an image, median of 5")
        for label, flags, environment in (("best", [], {}), ("AVX2", ["--avx2"], AVX2)):
            pairs = [(ours("--threads", 1, *flags), ours("--threads", 2, *flags)) for _ in range(5)]
            one, two = map(statistics.median, zip(*pairs))
            print(f"{label}: one thread {one:.2f}, two {two:.2f} ({one / two:.2f} times)")
            if baseline:
                theirs = float(run([*baseline, pool, few, work / "theirs.npy"], environment))
                gap = np.abs(np.load(work / "theirs.npy") - np.load(work / "ours.npy")[:60]).max()
                print(f"  baseline {theirs:.2f}: {theirs / one:.1f} times ours; "
                      f"largest difference in C2 {gap:.1e}")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
