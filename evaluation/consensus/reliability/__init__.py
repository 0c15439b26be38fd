"""Learning how far to trust each annotator from the answers alone. docs/consensus.md gives the model."""
