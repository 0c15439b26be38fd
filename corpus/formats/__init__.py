"""Every file format. A new one is a module here, and a line in `reading.READERS` or `writing.WRITERS`."""
