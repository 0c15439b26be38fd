"""NLM's MetaMap and MetaMap Lite: their output, and their input."""
