"""Why a recognizer missed what it missed and found what it should not, and how people themselves differ."""
