"""Controls, pictures and charts that several pages use."""
