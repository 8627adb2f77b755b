"""The simulated study and the shipped MAQC measurements."""
