"""`ninefold solve` and `ninefold verify`: certificates, saved solves, and solving on a cluster."""
