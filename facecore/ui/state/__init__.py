"""What the server holds for each visitor, and the work that it does for them."""
