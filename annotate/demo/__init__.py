"""The demo. Its titles and vocabulary are invented, and its annotators are simulated."""
