"""What makes and measures the networks of `S3 N2`."""
