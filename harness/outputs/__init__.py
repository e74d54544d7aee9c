"""Tables, figures and the report. `table.py` holds what they show; the writers only escape and join."""
