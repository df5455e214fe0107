"""Where games are played: in referee processes on this machine, or under the workers of a Dask cluster."""
