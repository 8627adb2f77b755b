"""Reading expression studies, platform annotations, sample groups and SNAGEEdata files."""
