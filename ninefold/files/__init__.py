"""Reading and writing files and standard streams, so that nothing is lost and every error names its cause."""
