"""Every interface timed beside its peers, in one run. Run: python -m experiments.benchmarks"""
