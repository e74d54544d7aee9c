"""YAML files and flags, turned into frozen, checked settings."""
