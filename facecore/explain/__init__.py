"""Pictures and worked examples that show what the methods do."""
