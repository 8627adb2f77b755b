"""The shipped features of public lanes, downloads of public chips, and the simulator."""
