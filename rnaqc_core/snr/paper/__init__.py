"""The experiments and claims of Venet, Detours and Bersini (2012)."""
