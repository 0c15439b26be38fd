"""What annotations say: cleaning, consensus, agreement and scores."""
