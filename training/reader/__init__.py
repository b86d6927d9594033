"""Fine-tunes the reader."""
