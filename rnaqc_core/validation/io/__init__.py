"""Read the expression table and the design, and match them to the qPCR results."""
