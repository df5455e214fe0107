"""What `import ninefold` offers: a thin layer over the folders beside this one. docs/library.md is its manual."""
