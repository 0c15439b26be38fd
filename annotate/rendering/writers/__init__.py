"""Writing blocks: as HTML, SVG, CSV, LaTeX, and for a terminal."""
