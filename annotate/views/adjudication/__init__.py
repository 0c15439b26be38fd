"""The adjudicator's pages."""
