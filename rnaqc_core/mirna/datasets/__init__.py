"""Public arrays, simulated arrays, and the measurements that ship with the package."""
