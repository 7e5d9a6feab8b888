#!/usr/bin/env python3
"""Times each command on a usual input and on one ten times as large, with its peak memory.

usage: commands_bench.py FIRSTSWEEP TARGETS DISTRACTORS
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def timed(label, *command):
    start = time.perf_counter()
    child = subprocess.Popen([*map(str, command), "--quiet"], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{label} failed")
    print(f"{label:52}{time.perf_counter() - start:7.2f} s{usage.ru_maxrss / 1024:7.0f} MB",
          flush=True)


def write_trials(file, observers):
    """Simulated answers to 1000 stimuli in 5 conditions."""
    draw = random.Random(1).random
    with open(file, "w") as out:
        out.write("observer,group,stimulus,condition,truth,response,response_time\n")
        for who in range(observers):
            for i in range(1000):
                answer = i % 2 if draw() > 0.05 + 0.1 * (i % 5) else 1 - i % 2
                out.write(f"o{who},{('simulated', 'model')[who % 2]},s{i},noise={i % 5},"
                          f"{i % 2},{answer},{0.3 + draw():.3f}\n")


def main(program, targets, distractors):
    program, targets, distractors = map(os.path.abspath, (program, targets, distractors))
    folders = ["--targets", targets, "--distractors", distractors]
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        timed("init", program, "init", "a", "--protocol", "rajaei2012", *folders)
        timed("stimuli, 600 with masks", program, "stimuli", "a")
        timed("model, 20 runs", program, "model", "a")
        for count in (160, 16):
            timed(f"simulate, {count} observers", program, "simulate", "a", "--observers", count,
                  "--d-prime", "3,2.5,2,1,0.5", "--force")
            timed(f"analyze, {count} observers and 20 runs", program, "analyze", "a")
        timed("verify", program, "verify", "a")
        timed("export", program, "export", "a", "--out", "public")
        timed("select", program, "select", "a", "art", "hmax", "--trials", 100)
        timed("inspect", program, "inspect", "a", "--out", "inside.png")
        timed("init", program, "init", "b", "--protocol", "soa_sweep", *folders)
        timed("stimuli, 6000 with phase-scrambled masks", program, "stimuli", "b")
        for method in ("random", "art", "ga", "greedy"):
            timed(f"learn, {method}", program, "learn", "--method", method, *folders,
                  "--out", method)
        timed("evaluate, 10 splits of 9 ART features", program, "evaluate", "--method", "art",
              "--features", 9, *folders, "--out", "art9")
        for name, count in (("a/stimuli/test", 600), ("b/stimuli/test", 6000)):
            timed(f"features, {count} images", program, "features", name, "--prototypes", "random",
                  "--out", f"{count}.npy")
            timed(f"distort, {count} images", program, "distort", name, "--gaussian-noise", 0.1,
                  "--out", f"noisy{count}")
        for observers in (100, 1000):
            file = Path(f"{observers}.csv")
            write_trials(file, observers)
            timed(f"analyze, {observers},000 trials", program, "analyze", file, "--out", file.stem)
            timed(f"stats rank-sum, {observers},000 rows", program, "stats", "rank-sum", file,
                  "--by", "group", "--value", "response_time")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
