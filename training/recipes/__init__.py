"""What each shipped profile is fitted on. A recipe takes the data folder and a seed, and returns the profile."""
