"""A short, seeded run keeps the fuzz targets working."""
import os
import subprocess


def test_the_readers_survive_a_short_fuzz(root, tmp_path):
    done = subprocess.run([root / "tests/fuzz/run", "-seed=1", "-runs=20000"], text=True,
                          env={**os.environ, "PLATEAU_BUILD": str(tmp_path)}, capture_output=True,
                          errors="replace")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stderr.count("Done 20000 runs") == 7
