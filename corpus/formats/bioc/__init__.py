"""BioC, in XML and JSON, as PubTator 3 and TeamTat write it too. Both forms go through `model`."""
