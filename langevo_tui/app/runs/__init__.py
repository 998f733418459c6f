"""What the app knows about a run, apart from how it is shown. Nothing here imports Textual."""
