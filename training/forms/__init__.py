"""The networks that read forms, and the rough forms that they are fitted on beside the corpus."""
