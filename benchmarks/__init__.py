"""Speed benchmarks. Run them with `make bench`."""
