"""What `import harness` offers. Only `pack` and `Results.save` write files."""
