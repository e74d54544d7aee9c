"""Finding the labels and predictions in a method's checkout, for `init` and `eval`."""
