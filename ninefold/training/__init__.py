"""`ninefold train`: one loop of self-play and fitting, and a folder for each kind of network."""
