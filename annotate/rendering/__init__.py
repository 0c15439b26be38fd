"""Plain values to text and SVG geometry, for the pages and the command line. Imports no models."""
