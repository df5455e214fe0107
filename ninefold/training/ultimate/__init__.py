"""The network of the Ultimate kernel."""
