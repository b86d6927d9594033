"""What each shipped ranker is fitted on. A recipe takes the folder that holds data/ and a seed, and returns weights."""
