"""The network of the general grid."""
