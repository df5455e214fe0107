"""The networks of Triumph and Tachón."""
